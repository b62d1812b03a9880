add_subdirectory(output)
add_subdirectory(regress)

reproof_library(runner
  SOURCES
    experiment.cpp old_suite.cpp report_sources.cpp run.cpp
    gate/attribution.cpp gate/change.cpp gate/copy_check.cpp gate/gate.cpp gate/load_watch.cpp gate/proof_changes.cpp
    gate/relocation.cpp gate/revision_run.cpp gate/selection.cpp gate/variables.cpp
    git/changed_lines.cpp git/checkout.cpp git/repository.cpp git/store.cpp
    grading/grade.cpp grading/timeouts.cpp grading/wire_evidence.cpp
    plan/controls.cpp plan/plan.cpp plan/settings.cpp plan/sharding.cpp
    resume/results_file.cpp resume/results_store.cpp
    scan/emit.cpp scan/scan.cpp
    shard/merge.cpp shard/option.cpp
    survey/scope.cpp survey/survey.cpp
    switching/frameworks.cpp switching/hunt.cpp switching/part_probes.cpp switching/parts.cpp
    switching/plain_command.cpp switching/reach.cpp switching/switching.cpp
    trials/baseline.cpp trials/keeper.cpp trials/ledger.cpp trials/load_log.cpp trials/schedule.cpp
    trials/trial.cpp trials/trials.cpp trials/wire_sampling.cpp
    process/channel.cpp process/fields.cpp process/job.cpp process/namespaces.cpp process/reaper.cpp
    process/stop.cpp process/supervisor.cpp
    workspace/cell_log.cpp workspace/project_files.cpp workspace/supervisor_main.cpp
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
  SOURCES switching/tests/parts_test.cpp scan/tests/shortcuts_test.cpp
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
