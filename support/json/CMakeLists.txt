reproof_library(json
  SOURCES json.cpp
  PUBLIC reproof::support
  PRIVATE nlohmann_json::nlohmann_json)
