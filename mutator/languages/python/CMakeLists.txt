reproof_library(language_python
  SOURCES language.cpp
  PUBLIC reproof::language_outline)
reproof_embed(language_python python_outline outline.py)
reproof_embed(language_python python_runtime runtime.py)
