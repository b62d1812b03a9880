set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS parse_script.cjs)
file(READ parse_script.cjs script)
file(CONFIGURE OUTPUT parse_script.hpp @ONLY CONTENT
  "#pragma once\ninline constexpr const char* parse_script = R\"embedded(@script@)embedded\";\n")

reproof_library(edit
  SOURCES dead_anchor.cpp diff.cpp moved_anchor.cpp mutant.cpp source_text.cpp sources.cpp syntax_check.cpp text_index.cpp
  PUBLIC reproof::fixture)
target_include_directories(reproof_edit PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

reproof_tests(edit
  SOURCES tests/anchor_edges_test.cpp tests/diff_test.cpp tests/moved_anchor_test.cpp tests/mutant_test.cpp
  LIBRARIES reproof::edit reproof::fixture)
