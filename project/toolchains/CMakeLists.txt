reproof_library(toolchains
  SOURCES cargo.cpp cmake.cpp cmake_build.cpp go.cpp make.cpp node.cpp pytest.cpp script_steps.cpp toolchain.cpp
  PUBLIC reproof::project_files reproof::json)

reproof_tests(toolchains
  SOURCES tests/node_test.cpp
  LIBRARIES reproof::toolchains)
