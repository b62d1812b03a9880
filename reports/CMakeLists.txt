reproof_library(reports
  SOURCES gate_outcome.cpp json_reader.cpp json_report.cpp progress.cpp result.cpp summary.cpp terminal.cpp verdict.cpp
  PUBLIC reproof::support
  PRIVATE nlohmann_json::nlohmann_json)

reproof_tests(reports SOURCES tests/reports_test.cpp LIBRARIES reproof::reports)

add_subdirectory(html)
