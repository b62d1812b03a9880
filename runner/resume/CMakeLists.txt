reproof_library(resume
  SOURCES results_file.cpp results_store.cpp
  PUBLIC reproof::schedule reproof::workspace)

reproof_tests(resume
  SOURCES tests/results_file_test.cpp
  LIBRARIES reproof::resume)
