reproof_library(execution
  SOURCES baseline.cpp executors.cpp mutant_syntax.cpp reach_probe.cpp shared_build.cpp stale_programs.cpp
    suite_results.cpp switched_build.cpp text_control.cpp trial_runner.cpp warm_edits.cpp warm_executor.cpp
    warm_messages.cpp warm_process.cpp warm_switches.cpp written_changes.cpp
  PUBLIC reproof::directed reproof::schedule reproof::workspace
  PRIVATE nlohmann_json::nlohmann_json)
