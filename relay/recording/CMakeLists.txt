reproof_library(relay_recording SPEED_CRITICAL
  SOURCES record_file.cpp refusals.cpp timeline_file.cpp wire_tally.cpp
  PUBLIC reproof::support)

reproof_tests(recording
  SOURCES tests/timeline_file_test.cpp tests/wire_tally_test.cpp
  LIBRARIES reproof::relay_recording)
