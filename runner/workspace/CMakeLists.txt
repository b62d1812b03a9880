reproof_library(workspace
  SOURCES in_place.cpp job_log.cpp journal.cpp outside_builds.cpp overlay.cpp overlay_support.cpp
    rebuilds.cpp recovery.cpp run_token.cpp stamps.cpp supervisor_main.cpp trial_layers.cpp
  PUBLIC reproof::plan reproof::supervisor)

reproof_tests(workspace
  SOURCES tests/recovery_test.cpp tests/workspace_test.cpp
  LIBRARIES reproof::workspace)
