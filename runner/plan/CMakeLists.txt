reproof_library(plan
  SOURCES controls.cpp plan.cpp settings.cpp shard_option.cpp sharding.cpp
  PUBLIC reproof::languages reproof::grading)

reproof_tests(plan
  SOURCES tests/controls_test.cpp tests/plan_test.cpp
  LIBRARIES reproof::plan)
