reproof_library(edit
  SOURCES dead_anchor.cpp diff.cpp moved_anchor.cpp mutant.cpp source_text.cpp sources.cpp text_index.cpp
  PUBLIC reproof::fixture)

reproof_tests(edit
  SOURCES tests/anchor_edges_test.cpp tests/diff_test.cpp tests/moved_anchor_test.cpp tests/mutant_test.cpp
  LIBRARIES reproof::edit reproof::fixture)
