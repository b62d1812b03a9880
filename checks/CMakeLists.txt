add_subdirectory(records)
add_subdirectory(frameworks)

reproof_library(checks
  SOURCES marks.cpp summary.cpp test_list.cpp transcript.cpp
  PUBLIC reproof::frameworks
  PRIVATE PkgConfig::PCRE2)

# Each line meets some fifty short literals. At this level the compiler turns their lists into byte tests.
set_property(TARGET reproof_check_records reproof_frameworks reproof_checks APPEND
  PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

reproof_tests(checks
  SOURCES tests/bounds_test.cpp tests/cpp_formats_test.cpp tests/frameworks_test.cpp tests/judging_test.cpp
    tests/line_formats_test.cpp tests/load_errors_test.cpp tests/names_test.cpp tests/rules_test.cpp
    tests/script_formats_test.cpp tests/stream_test.cpp
  LIBRARIES reproof::checks)

# These take seconds, which scripts/self-scan would pay for each mutant.
reproof_tests(checks_stress
  SOURCES tests/stress_test.cpp
  LIBRARIES reproof::checks)
