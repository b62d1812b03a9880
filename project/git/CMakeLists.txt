reproof_library(git
  SOURCES changed_lines.cpp checkout.cpp command.cpp relocation.cpp repository.cpp status.cpp store.cpp
  PUBLIC reproof::project)

reproof_tests(git
  SOURCES tests/git_test.cpp
  LIBRARIES reproof::git reproof_samples)
