reproof_library(output
  SOURCES ledger.cpp lines.cpp load_errors.cpp names.cpp needles.cpp parser.cpp progress.cpp reading.cpp
    recorder.cpp transcript.cpp trouble.cpp
    formats/announced.cpp formats/unity.cpp
    formats/cargo.cpp formats/catch2.cpp formats/ctest.cpp formats/doctest.cpp formats/go.cpp
    formats/googletest.cpp formats/junit.cpp formats/marked.cpp formats/pytest.cpp formats/thrown.cpp
    formats/toolchain.cpp formats/unittest.cpp formats/unknown.cpp
  PUBLIC reproof::support
  PRIVATE PkgConfig::PCRE2 pugixml::pugixml)

# Each line meets some fifty short literals. At this level the compiler turns their lists into byte tests.
target_compile_options(reproof_output PRIVATE $<$<CONFIG:Release>:-O3>)

reproof_tests(output
  SOURCES tests/bounds_test.cpp tests/cpp_formats_test.cpp tests/frameworks_test.cpp tests/judging_test.cpp
    tests/line_formats_test.cpp tests/load_errors_test.cpp tests/names_test.cpp tests/rules_test.cpp
    tests/script_formats_test.cpp tests/stream_test.cpp
  LIBRARIES reproof::output)

# These take seconds, which scripts/self-scan would pay for each mutant.
reproof_tests(output_stress
  SOURCES tests/stress_test.cpp
  LIBRARIES reproof::output)
