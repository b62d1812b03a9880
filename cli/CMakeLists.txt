add_executable(reproof
  check.cpp
  command.cpp
  doctor.cpp
  gate.cpp
  grading.cpp
  main.cpp
  merge.cpp
  recover.cpp
  regress.cpp
  relay.cpp
  report.cpp
  report_files.cpp
  run.cpp
  scan.cpp
)
target_link_libraries(reproof PRIVATE
  CLI11::CLI11
  reproof::html
  reproof::mutator
  reproof::output
  reproof::regress
  reproof::relay_control
  reproof::runner
  reproof::support
)
set_source_files_properties(command.cpp PROPERTIES COMPILE_DEFINITIONS "REPROOF_VERSION=\"${PROJECT_VERSION}\"")
install(TARGETS reproof)

reproof_tests(cli
  SOURCES tests/artefacts_test.cpp tests/crash_test.cpp tests/leftovers_test.cpp tests/limits_test.cpp
    tests/overlay_test.cpp tests/report_test.cpp tests/verdicts_test.cpp
  LIBRARIES reproof_samples reproof::smoke)

reproof_tests(evidence SOURCES tests/regress_test.cpp tests/suite_from_test.cpp LIBRARIES reproof_samples)
