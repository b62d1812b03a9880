reproof_library(supervisor
  SOURCES channel.cpp job.cpp namespaces.cpp reaper.cpp supervisor.cpp
  PUBLIC reproof::support)
