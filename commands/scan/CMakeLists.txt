reproof_library(scan
  SOURCES accepted_findings.cpp changed_macros.cpp emit.cpp exclusions.cpp guards.cpp killers.cpp scan.cpp scope.cpp
    suite_choice.cpp
  PUBLIC reproof::toolchains reproof::runner
  PRIVATE nlohmann_json::nlohmann_json)

reproof_tests(scan
  SOURCES tests/command_test.cpp tests/confinement_test.cpp tests/endless_loop_test.cpp tests/evidence_test.cpp
    tests/languages_test.cpp tests/shortcuts_test.cpp tests/strategies_test.cpp
  LIBRARIES reproof::scan reproof::smoke reproof_samples nlohmann_json::nlohmann_json)
if(REPROOF_TESTS)
  add_subdirectory(tests/suites)
endif()

reproof_tests(everyday SOURCES tests/everyday_test.cpp LIBRARIES reproof_samples)

# Each runs a real framework through the built program.
reproof_tests(warm
  SOURCES tests/warm_test.cpp ../../checks/tests/live/table.cpp
  LIBRARIES reproof::plugins reproof_samples)
