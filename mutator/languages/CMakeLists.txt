add_subdirectory(c)
add_subdirectory(outline)
add_subdirectory(go)
add_subdirectory(javascript)
add_subdirectory(python)
add_subdirectory(rust)

reproof_library(languages
  SOURCES languages.cpp
  PUBLIC reproof::language_c reproof::language_go reproof::language_javascript reproof::language_python
    reproof::language_rust)

reproof_tests(languages SOURCES tests/outlined_test.cpp LIBRARIES reproof::languages)
