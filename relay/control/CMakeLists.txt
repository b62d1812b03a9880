reproof_library(relay_control
  SOURCES api.cpp http_server.cpp messages.cpp serve.cpp target.cpp
  PUBLIC reproof::relay
  PRIVATE Boost::headers nlohmann_json::nlohmann_json)
