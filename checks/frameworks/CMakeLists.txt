reproof_library(frameworks
  SOURCES announced.cpp cargo.cpp catch2.cpp ctest.cpp doctest.cpp failure_phase.cpp framework.cpp go.cpp
    googletest.cpp inquiry.cpp junit.cpp junit_stream.cpp marked.cpp parser.cpp pugixml.cpp pytest.cpp selection.cpp test_programs.cpp
    thrown.cpp toolchain.cpp unittest.cpp unity.cpp unknown.cpp
  PUBLIC reproof::check_records
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
