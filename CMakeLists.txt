cmake_minimum_required(VERSION 3.22)
project(reproof VERSION 0.1.0 DESCRIPTION "Proves that the named check goes red when a guard breaks" LANGUAGES CXX)

# Inside another project, the default is reproof::smoke and reproof::relay alone.
include(CMakeDependentOption)
option(REPROOF_PROGRAM "Build the reproof program" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(REPROOF_SCAN "Read C and C++, which needs libclang's headers" ON REPROOF_PROGRAM OFF)
cmake_dependent_option(REPROOF_TESTS "Build the tests and benchmarks" ON "PROJECT_IS_TOP_LEVEL;REPROOF_SCAN" OFF)
cmake_dependent_option(REPROOF_FIXTURES "Build the shipped proofs, which need the NATS and MongoDB client libraries" ON
  "PROJECT_IS_TOP_LEVEL;REPROOF_PROGRAM" OFF)
option(REPROOF_WERROR "Treat compiler warnings as errors" OFF)
set(REPROOF_SANITIZE "" CACHE STRING "A value for -fsanitize=")

# A folder compiles as one unit, which more than halves the time of a whole build.
option(REPROOF_UNITY "Compile each library as one unit" ON)

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Targets.cmake)

if(REPROOF_TESTS)
  enable_testing()
  find_package(Catch2 REQUIRED)
  include("${Catch2_DIR}/Catch.cmake")
  add_subdirectory(testing)
endif()

# Another project builds only what it links, and installs none of it.
set(only_on_demand "")
if(NOT PROJECT_IS_TOP_LEVEL)
  set(only_on_demand EXCLUDE_FROM_ALL)
endif()

add_subdirectory(support ${only_on_demand})
add_subdirectory(relay ${only_on_demand})
add_subdirectory(smoke ${only_on_demand})
if(REPROOF_PROGRAM)
  foreach(folder project checks mutator reports runner commands cli)
    add_subdirectory(${folder} ${only_on_demand})
  endforeach()
  set_target_properties(reproof PROPERTIES EXCLUDE_FROM_ALL FALSE)
endif()
if(REPROOF_FIXTURES)
  add_subdirectory(fixtures)
endif()
if(REPROOF_TESTS)
  add_subdirectory(bench)
  add_subdirectory(examples)
endif()
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(packaging)
endif()
