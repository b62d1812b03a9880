reproof_library(mutator
  SOURCES dead_anchor.cpp diff.cpp discover.cpp fields.cpp file_kinds.cpp fixture.cpp json.cpp keys.cpp mutant.cpp
          moved_anchor.cpp quoting.cpp regular_file.cpp source_text.cpp sources.cpp text_index.cpp
  PUBLIC reproof::support
  PRIVATE nlohmann_json::nlohmann_json)

install(FILES fixture.schema.json DESTINATION "${CMAKE_INSTALL_DATADIR}/reproof")

reproof_tests(mutator
  SOURCES tests/check_test.cpp tests/discover_test.cpp tests/file_kinds_test.cpp tests/fixture_test.cpp
          tests/schema_test.cpp
  LIBRARIES reproof::mutator)
if(REPROOF_TESTS)
  add_dependencies(mutator_tests reproof)
endif()

reproof_tests(anchor
  SOURCES tests/anchor_edges_test.cpp tests/diff_test.cpp tests/moved_anchor_test.cpp tests/mutant_test.cpp
  LIBRARIES reproof::mutator)

add_subdirectory(scan)
