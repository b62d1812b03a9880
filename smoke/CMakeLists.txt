reproof_library(smoke
  SOURCES barrier.cpp checks.cpp child.cpp janitor.cpp servers.cpp wait.cpp window.cpp
  PUBLIC reproof::relay)
# File by file, so that a smoke without a relay does not link one for every mutant.
set_target_properties(reproof_smoke PROPERTIES UNITY_BUILD OFF)

reproof_tests(smoke
  SOURCES tests/barrier_test.cpp tests/checks_test.cpp tests/child_test.cpp tests/servers_test.cpp
          tests/window_test.cpp
  LIBRARIES reproof::smoke)

if(REPROOF_TESTS)
  add_executable(doomed_smoke tests/doomed_smoke.cpp)
  target_compile_options(doomed_smoke PRIVATE -O0)
  target_link_libraries(doomed_smoke PRIVATE reproof::smoke)
  add_dependencies(smoke_tests doomed_smoke)
endif()
