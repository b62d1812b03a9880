reproof_library(workspace
  SOURCES confined_in_place.cpp confinement.cpp copies.cpp edited_tree.cpp host_trials.cpp in_place.cpp job_log.cpp
    journal.cpp outside_builds.cpp overlay.cpp overlay_coverage.cpp overlay_support.cpp rebuilds.cpp recovery.cpp
    run_token.cpp source_writer.cpp stamps.cpp supervisor_main.cpp tree_copy.cpp trial_files.cpp trial_layers.cpp
  PUBLIC reproof::plan reproof::supervisor reproof::toolchains)

reproof_tests(workspace
  SOURCES tests/recovery_test.cpp tests/workspace_test.cpp
  LIBRARIES reproof::workspace)
