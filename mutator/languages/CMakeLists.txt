add_subdirectory(c)

reproof_library(languages
  SOURCES languages.cpp
  PUBLIC reproof::language_c)
