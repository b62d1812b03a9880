add_subdirectory(records)
add_subdirectory(frameworks)
add_subdirectory(plugins)

reproof_library(checks
  SOURCES check_match.cpp console_match.cpp marks.cpp repeated_records.cpp reported_match.cpp summary.cpp test_list.cpp transcript.cpp
  PUBLIC reproof::frameworks reproof::plugins
  PRIVATE PkgConfig::PCRE2)

# Each line meets some fifty short literals. At this level the compiler turns their lists into byte tests.
set_property(TARGET reproof_check_records reproof_frameworks reproof_checks APPEND
  PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

reproof_tests(checks
  SOURCES tests/bounds_test.cpp tests/check_names_test.cpp tests/cpp_formats_test.cpp tests/frameworks_test.cpp tests/judging_test.cpp
    tests/line_formats_test.cpp tests/load_errors_test.cpp tests/names_test.cpp tests/rules_test.cpp
    tests/script_formats_test.cpp tests/sources_test.cpp tests/stream_test.cpp
  LIBRARIES reproof::checks)

# These take seconds, which scripts/self-scan would pay for each mutant.
reproof_tests(checks_stress
  SOURCES tests/stress_test.cpp
  LIBRARIES reproof::checks)

# Each runs a real framework through the built program.
reproof_tests(frameworks
  SOURCES tests/live/compiled_test.cpp tests/live/javascript_test.cpp tests/live/message_test.cpp
    tests/live/python_test.cpp tests/live/syntax_test.cpp tests/live/table.cpp
  LIBRARIES reproof_samples)
