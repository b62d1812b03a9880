reproof_library(schedule
  SOURCES confirmation.cpp group_probes.cpp kill_search.cpp load_log.cpp program_runs.cpp resume_log.cpp run_state.cpp scheduler.cpp tasks.cpp
    test_groups.cpp trial_record.cpp warm_rounds.cpp wire_sampling.cpp
  PUBLIC reproof::plan)

reproof_tests(schedule
  SOURCES tests/group_probes_test.cpp tests/load_test.cpp tests/run_state_test.cpp tests/scheduler_test.cpp
    tests/test_groups_test.cpp
  LIBRARIES reproof::schedule)
