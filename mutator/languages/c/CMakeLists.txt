reproof_library(language_c
  SOURCES body_switch.cpp compile_database.cpp compiler_macros.cpp finder.cpp header_search.cpp hidden_errors.cpp language.cpp
    macro_guards.cpp macros.cpp parse_cache.cpp runtime.cpp schemata.cpp statements.cpp syntax.cpp units.cpp
  PUBLIC reproof::generate
  PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

if(NOT REPROOF_SCAN)
  target_sources(reproof_language_c PRIVATE without_libclang.cpp)
  return()
endif()

# Only the headers are needed to build. The library's path is the first that is tried at run time.
file(GLOB llvm_prefixes /usr/lib/llvm-1[7-9] /usr/lib/llvm-[2-9][0-9])
list(REVERSE llvm_prefixes)
find_path(REPROOF_LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS ${llvm_prefixes} PATH_SUFFIXES include)
if(NOT REPROOF_LIBCLANG_INCLUDE_DIR)
  message(FATAL_ERROR "`reproof scan` needs the headers of libclang 17 or newer. Install them with "
                      "`scripts/setup release`, or do without it with -DREPROOF_SCAN=OFF.")
endif()
find_library(REPROOF_LIBCLANG clang HINTS "${REPROOF_LIBCLANG_INCLUDE_DIR}/../lib")

target_sources(reproof_language_c PRIVATE libclang.cpp macro_table.cpp no_return.cpp nodes.cpp parser.cpp)
target_include_directories(reproof_language_c SYSTEM PRIVATE "${REPROOF_LIBCLANG_INCLUDE_DIR}")
set_source_files_properties(libclang.cpp PROPERTIES COMPILE_DEFINITIONS
  "REPROOF_BUILT_WITH_LIBCLANG=\"${REPROOF_LIBCLANG}\"")

reproof_tests(language_c
  SOURCES tests/compile_database_test.cpp tests/finder_test.cpp tests/macros_test.cpp tests/schemata_test.cpp
  LIBRARIES reproof::language_c)

if(REPROOF_TESTS)
  # So that it keeps compiling.
  add_library(without_libclang OBJECT without_libclang.cpp)
  target_link_libraries(without_libclang PRIVATE reproof::generate)
endif()
