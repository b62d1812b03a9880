reproof_library(execution
  SOURCES baseline.cpp executors.cpp reach_probe.cpp switched_build.cpp trial_runner.cpp
  PUBLIC reproof::schedule reproof::workspace)
