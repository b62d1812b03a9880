reproof_library(reports
  SOURCES check_results.cpp digest.cpp gate_outcome.cpp progress.cpp result.cpp scan_gaps.cpp scan_totals.cpp terminal.cpp
    test_worth.cpp verdict.cpp
  PUBLIC reproof::relay_recording
  PRIVATE reproof::check_records)

add_subdirectory(formats)
add_subdirectory(html)

reproof_tests(reports
  SOURCES tests/check_results_test.cpp tests/content_test.cpp tests/digest_test.cpp tests/json_test.cpp tests/reports_test.cpp
    tests/scan_test.cpp tests/terminal_test.cpp
  LIBRARIES reproof::html nlohmann_json::nlohmann_json)
