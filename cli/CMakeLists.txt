add_executable(reproof
  add.cpp
  check.cpp
  command.cpp
  completion.cpp confinement_options.cpp
  doctor.cpp
  explore.cpp
  gate.cpp
  grading.cpp
  init.cpp
  main.cpp
  man_page.cpp
  merge.cpp
  project_options.cpp
  recover.cpp
  reference.cpp
  regress.cpp
  relay.cpp
  report.cpp
  output_files.cpp
  report_files.cpp
  run.cpp
  scan.cpp
  settings.cpp
)
target_link_libraries(reproof PRIVATE
  CLI11::CLI11
  reproof::authoring
  reproof::explore
  reproof::gate
  reproof::html
  reproof::merge
  reproof::regress
  reproof::relay_control
  reproof::scan
)
set_target_properties(reproof PROPERTIES UNITY_BUILD ${REPROOF_UNITY} UNITY_BUILD_BATCH_SIZE 0)
# Reading flags takes no time, and optimising CLI11 does.
target_compile_options(reproof PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(reproof PRIVATE "REPROOF_VERSION=\"${PROJECT_VERSION}\"")
install(TARGETS reproof)

# reproof_generated(FILE DESTINATION ARGS...) keeps the output of `reproof ARGS` as share/FILE, and installs it.
function(reproof_generated file destination)
  set(path "${PROJECT_BINARY_DIR}/share/${file}")
  add_custom_command(TARGET reproof POST_BUILD COMMAND reproof ${ARGN} > "${path}" BYPRODUCTS "${path}" VERBATIM)
  install(FILES "${path}" DESTINATION "${destination}")
endfunction()

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share")
reproof_generated(reproof "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" completion bash)
reproof_generated(_reproof "${CMAKE_INSTALL_DATADIR}/zsh/site-functions" completion zsh)
reproof_generated(reproof.fish "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d" completion fish)
reproof_generated(settings.schema.json "${CMAKE_INSTALL_DATADIR}/reproof" schema)
reproof_generated(reproof.1 "${CMAKE_INSTALL_MANDIR}/man1" man)

reproof_tests(cli
  SOURCES tests/artefacts_test.cpp tests/crash_test.cpp tests/leftovers_test.cpp tests/limits_test.cpp
    tests/overlay_test.cpp tests/report_test.cpp tests/shared_build_test.cpp tests/verdicts_test.cpp
  LIBRARIES reproof_samples reproof::smoke)

reproof_tests(isolation SOURCES tests/copies_test.cpp tests/tree_safety_test.cpp LIBRARIES reproof_samples reproof::smoke)
reproof_tests(evidence SOURCES tests/regress_test.cpp tests/suite_from_test.cpp LIBRARIES reproof_samples)
reproof_tests(reference SOURCES tests/reference_test.cpp tests/settings_test.cpp LIBRARIES reproof_samples)
