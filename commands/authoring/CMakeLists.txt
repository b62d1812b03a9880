reproof_library(authoring
  SOURCES anchor.cpp candidate_cells.cpp first_cell.cpp fixture_file.cpp fixture_text.cpp
    guards.cpp token_guards.cpp
  PUBLIC reproof::toolchains reproof::runner)

reproof_tests(authoring
  SOURCES tests/commands_test.cpp tests/editing_test.cpp
  LIBRARIES reproof::authoring reproof_samples)
