reproof_library(formats
  SOURCES annotations.cpp elements.cpp json_reader.cpp json_report.cpp junit.cpp junit_writer.cpp
    markdown.cpp markdown_text.cpp sarif.cpp scan_summary.cpp summary.cpp worst_first.cpp
  PUBLIC reproof::reports
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
target_compile_definitions(reproof_formats PRIVATE "REPROOF_VERSION=\"${PROJECT_VERSION}\"")

# These start other projects' parsers and validators, which is too slow for scripts/self-scan.
reproof_tests(formats
  SOURCES tests/formats_test.cpp
  LIBRARIES reproof::formats nlohmann_json::nlohmann_json)
