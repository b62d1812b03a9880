reproof_library(reports
  SOURCES
    annotations.cpp digest.cpp elements.cpp gate_outcome.cpp json_reader.cpp json_report.cpp junit.cpp
    markdown.cpp progress.cpp result.cpp sarif.cpp summary.cpp terminal.cpp verdict.cpp
  PUBLIC reproof::support
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
set_source_files_properties(elements.cpp sarif.cpp PROPERTIES
  COMPILE_DEFINITIONS "REPROOF_VERSION=\"${PROJECT_VERSION}\"")

reproof_tests(reports
  SOURCES tests/content_test.cpp tests/digest_test.cpp tests/json_test.cpp tests/reports_test.cpp
    tests/terminal_test.cpp
  LIBRARIES reproof::html reproof::reports nlohmann_json::nlohmann_json)

# These start other projects' parsers and validators, which is too slow for scripts/self-scan.
reproof_tests(formats SOURCES tests/formats_test.cpp LIBRARIES reproof::reports nlohmann_json::nlohmann_json)

add_subdirectory(html)
