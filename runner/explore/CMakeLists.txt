reproof_library(directed
  SOURCES directed_job.cpp explored_suite.cpp schedule_file.cpp
  PUBLIC reproof::relay reproof::schedule reproof::workspace
  PRIVATE nlohmann_json::nlohmann_json)
