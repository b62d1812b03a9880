# scripts/setup fetches the grammar. The program carries it, with its licence.
set(REPROOF_RUST_GRAMMAR "${REPROOF_DATA_HOME}/reproof/tree-sitter-rust" CACHE PATH "The unpacked package tree-sitter-rust")
pkg_check_modules(TREE_SITTER QUIET IMPORTED_TARGET tree-sitter)

set(parser without_grammar.cpp)
if(TREE_SITTER_FOUND AND EXISTS "${REPROOF_RUST_GRAMMAR}/src/parser.c")
  set(parser tree_sitter.cpp)
  enable_language(C)
  add_library(rust_grammar STATIC "${REPROOF_RUST_GRAMMAR}/src/parser.c" "${REPROOF_RUST_GRAMMAR}/src/scanner.c")
  target_include_directories(rust_grammar PRIVATE "${REPROOF_RUST_GRAMMAR}/src")
  target_compile_options(rust_grammar PRIVATE -w -O1)
  set_target_properties(rust_grammar PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  set(grammar rust_grammar PkgConfig::TREE_SITTER)
  if(PROJECT_IS_TOP_LEVEL)
    install(FILES "${REPROOF_RUST_GRAMMAR}/LICENSE" DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME LICENSE.tree-sitter-rust)
  endif()
else()
  message(STATUS "tree-sitter or ${REPROOF_RUST_GRAMMAR} is missing, so this reproof will not read Rust")
endif()

reproof_library(language_rust
  SOURCES attributes.cpp body_switch.cpp crates.cpp language.cpp sites.cpp ${parser}
  PUBLIC reproof::language_outline
  PRIVATE nlohmann_json::nlohmann_json ${grammar})
reproof_embed(language_rust rust_runtime runtime.rs.in)

reproof_tests(rust SOURCES tests/scan_test.cpp tests/shared_build_test.cpp LIBRARIES reproof_samples)
