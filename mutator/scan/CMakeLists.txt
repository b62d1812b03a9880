# Only the headers are needed to build. The library's path is the first that is tried at run time.
file(GLOB llvm_prefixes /usr/lib/llvm-1[7-9] /usr/lib/llvm-[2-9][0-9])
list(REVERSE llvm_prefixes)
find_path(REPROOF_LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS ${llvm_prefixes} PATH_SUFFIXES include REQUIRED)
find_library(REPROOF_LIBCLANG clang HINTS "${REPROOF_LIBCLANG_INCLUDE_DIR}/../lib")

reproof_library(analysis
  SOURCES compile_database.cpp finder.cpp libclang.cpp mutations.cpp nodes.cpp operators.cpp parser.cpp
          schemata.cpp statements.cpp suppressions.cpp switch_table.cpp syntax.cpp
  PUBLIC reproof::mutator
  PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_include_directories(reproof_analysis SYSTEM PRIVATE "${REPROOF_LIBCLANG_INCLUDE_DIR}")
set_source_files_properties(libclang.cpp PROPERTIES COMPILE_DEFINITIONS
  "REPROOF_BUILT_WITH_LIBCLANG=\"${REPROOF_LIBCLANG}\"")

reproof_tests(analysis
  SOURCES tests/compile_database_test.cpp tests/finder_test.cpp tests/schemata_test.cpp
  LIBRARIES reproof::analysis)
