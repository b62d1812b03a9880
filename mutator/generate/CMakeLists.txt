reproof_library(generate
  SOURCES candidate_set.cpp guard_purpose.cpp insertions.cpp mutations.cpp operators.cpp suppressions.cpp switch_table.cpp
  PUBLIC reproof::edit)
