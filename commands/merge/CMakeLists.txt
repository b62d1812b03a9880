reproof_library(merge
  SOURCES merge.cpp
  PUBLIC reproof::reports)

reproof_tests(merge
  SOURCES tests/command_test.cpp tests/policy_test.cpp
  LIBRARIES reproof::merge reproof::plan reproof_samples nlohmann_json::nlohmann_json)
