reproof_library(execution
  SOURCES baseline.cpp executors.cpp mutant_syntax.cpp reach_probe.cpp stale_programs.cpp suite_results.cpp
    switched_build.cpp text_control.cpp trial_runner.cpp
  PUBLIC reproof::schedule reproof::workspace)
