reproof_library(gate
  SOURCES attribution.cpp change.cpp copy_check.cpp dropped_proofs.cpp file_role.cpp gate.cpp load_watch.cpp
    mentions.cpp proof_changes.cpp revision_run.cpp selection.cpp
  PUBLIC reproof::runner)

reproof_tests(gate
  SOURCES tests/command_test.cpp tests/rules_test.cpp
  LIBRARIES reproof::gate reproof_samples)
