reproof_library(frameworks
  SOURCES announced.cpp cargo.cpp catch2.cpp ctest.cpp doctest.cpp framework.cpp go.cpp googletest.cpp
    junit.cpp marked.cpp parser.cpp pytest.cpp selection.cpp thrown.cpp toolchain.cpp unittest.cpp unity.cpp
    unknown.cpp
  PUBLIC reproof::check_records
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
