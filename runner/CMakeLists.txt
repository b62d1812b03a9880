# These three are pure.
add_subdirectory(grading)
add_subdirectory(plan)
add_subdirectory(schedule)

add_subdirectory(supervisor)
add_subdirectory(workspace)
add_subdirectory(resume)
add_subdirectory(explore)
add_subdirectory(execution)
# A trial of a fixture with "explore" is a search.
target_link_libraries(reproof_execution PRIVATE reproof::directed)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/layers/execution_explore" CONTENT "runner/execution runner/explore\n")

reproof_library(runner
  SOURCES checkout_shell.cpp experiment.cpp old_suite.cpp report_sources.cpp run.cpp
  PUBLIC reproof::execution reproof::resume)
