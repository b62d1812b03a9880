reproof_library(language_outline
  SOURCES changed_bodies.cpp compiled_language.cpp outline.cpp outlined_language.cpp site_mutants.cpp
  PUBLIC reproof::generate
  PRIVATE reproof::json nlohmann_json::nlohmann_json)
