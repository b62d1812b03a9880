reproof_library(grading
  SOURCES grade.cpp timeouts.cpp wire_evidence.cpp
  PUBLIC reproof::checks reproof::generate reproof::reports)

reproof_tests(grading
  SOURCES tests/grade_test.cpp tests/timeouts_test.cpp tests/wire_evidence_test.cpp
  LIBRARIES reproof::grading)
