reproof_library(directed
  SOURCES directed_job.cpp schedule_file.cpp
  PUBLIC reproof::checks reproof::relay reproof::supervisor
  PRIVATE nlohmann_json::nlohmann_json)
