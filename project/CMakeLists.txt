reproof_library(project
  SOURCES file_kinds.cpp project.cpp scratch.cpp source_file.cpp tree_lock.cpp tree_walk.cpp
  PUBLIC reproof::support)

reproof_tests(project
  SOURCES tests/file_kinds_test.cpp
  LIBRARIES reproof::project)

add_subdirectory(git)
add_subdirectory(files)
add_subdirectory(toolchains)
