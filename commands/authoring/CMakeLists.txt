reproof_library(authoring
  SOURCES anchor.cpp audition.cpp cmake_cache.cpp code_mask.cpp first_cell.cpp fixture_file.cpp fixture_text.cpp
          guards.cpp makefile.cpp project_kinds.cpp
  PUBLIC reproof::runner)

reproof_tests(authoring
  SOURCES tests/commands_test.cpp tests/editing_test.cpp
  LIBRARIES reproof_samples reproof::authoring)
