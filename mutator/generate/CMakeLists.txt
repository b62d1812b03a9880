reproof_library(generate
  SOURCES candidate_set.cpp mutations.cpp operators.cpp switch_table.cpp
  PUBLIC reproof::edit)
