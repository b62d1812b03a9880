add_subdirectory(output)
add_subdirectory(regress)

reproof_library(runner
  SOURCES
    baseline.cpp cell_log.cpp controls.cpp experiment.cpp grade.cpp ledger.cpp plan.cpp run.cpp schedule.cpp
    supervisor_main.cpp timeouts.cpp trial.cpp trials.cpp wire_evidence.cpp wire_sampling.cpp
    report_sources.cpp
    scan/frameworks.cpp scan/hunt.cpp scan/part_probes.cpp scan/parts.cpp scan/plain_command.cpp
    scan/emit.cpp scan/reach.cpp scan/scan.cpp scan/scope.cpp scan/survey.cpp scan/switching.cpp
    gate/attribution.cpp gate/change.cpp gate/gate.cpp gate/proof_changes.cpp gate/relocation.cpp
    gate/revision_run.cpp gate/selection.cpp
    git/changed_lines.cpp git/checkout.cpp git/repository.cpp git/store.cpp
    load_log.cpp project_files.cpp settings.cpp
    resume/keeper.cpp resume/results_file.cpp resume/results_store.cpp
    shard/assign.cpp shard/merge.cpp shard/option.cpp
    regress/old_suite.cpp
    process/channel.cpp process/fields.cpp process/job.cpp process/namespaces.cpp process/reaper.cpp
    process/stop.cpp process/supervisor.cpp
    workspace/in_place.cpp workspace/journal.cpp workspace/outside_builds.cpp workspace/overlay.cpp
    workspace/overlay_support.cpp workspace/project.cpp workspace/rebuilds.cpp workspace/recovery.cpp
    workspace/run_token.cpp workspace/scratch.cpp workspace/source_file.cpp workspace/stamps.cpp
    workspace/tree_lock.cpp workspace/tree_walk.cpp workspace/tree_watch.cpp workspace/trial_layers.cpp
  PRIVATE nlohmann_json::nlohmann_json
  PUBLIC reproof::analysis reproof::mutator reproof::output reproof::reports reproof::support)

reproof_tests(runner
  SOURCES tests/grade_test.cpp tests/ledger_test.cpp tests/policy_test.cpp tests/recovery_test.cpp
    tests/wire_evidence_test.cpp tests/workspace_test.cpp
  LIBRARIES reproof::runner)

reproof_tests(scan
  SOURCES scan/tests/parts_test.cpp scan/tests/shortcuts_test.cpp
    scan/tests/command_test.cpp scan/tests/scanned_project.cpp scan/tests/strategies_test.cpp
  LIBRARIES reproof_samples reproof::runner nlohmann_json::nlohmann_json)

reproof_tests(gate
  SOURCES gate/tests/command_test.cpp gate/tests/rules_test.cpp
  LIBRARIES reproof_samples reproof::runner)

reproof_tests(git SOURCES git/tests/git_test.cpp LIBRARIES reproof_samples reproof::runner)

reproof_tests(shard
  SOURCES shard/tests/command_test.cpp shard/tests/policy_test.cpp scan/tests/scanned_project.cpp
  LIBRARIES reproof_samples reproof::runner nlohmann_json::nlohmann_json)
if(REPROOF_TESTS)
  add_subdirectory(scan/tests/suites)
endif()

add_subdirectory(authoring)
