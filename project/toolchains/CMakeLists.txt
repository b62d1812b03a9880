reproof_library(toolchains
  SOURCES cargo.cpp cmake.cpp cmake_build.cpp go.cpp make.cpp node.cpp pytest.cpp toolchain.cpp
  PUBLIC reproof::project_files reproof::json)
