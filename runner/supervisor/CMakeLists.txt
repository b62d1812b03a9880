reproof_library(supervisor
  SOURCES call_policy.cpp channel.cpp endless_loop.cpp job.cpp job_rules.cpp landlock.cpp monitor.cpp namespaces.cpp
    reaper.cpp resource_watch.cpp supervisor.cpp system_calls.cpp undo_log.cpp
  PUBLIC reproof::support
  PRIVATE PkgConfig::SECCOMP)

reproof_tests(supervisor SOURCES tests/undo_log_test.cpp LIBRARIES reproof::supervisor)
