# These three are pure.
add_subdirectory(grading)
add_subdirectory(plan)
add_subdirectory(schedule)

add_subdirectory(supervisor)
add_subdirectory(workspace)
add_subdirectory(resume)
add_subdirectory(explore)
add_subdirectory(execution)

reproof_library(runner
  SOURCES checkout_shell.cpp experiment.cpp installed_packages.cpp old_suite.cpp report_sources.cpp run.cpp
  PUBLIC reproof::execution reproof::resume)
