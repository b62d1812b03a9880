option(REPROOF_FUZZ "Build the libFuzzer programs; see scripts/fuzz" OFF)

reproof_library(relay_core
  SOURCES address.cpp names.cpp rule.cpp
  PUBLIC reproof::support)

# These have no sockets, no threads and no clock of their own.
add_subdirectory(recording)
add_subdirectory(protocols)
add_subdirectory(explore)
add_subdirectory(rules)
add_subdirectory(toxics)

add_subdirectory(net)
set(asio_users reproof_relay)
if(REPROOF_PROGRAM)
  add_subdirectory(control)
  list(APPEND asio_users reproof_relay_control)
endif()

if(REPROOF_SANITIZE MATCHES "thread" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC warns that ThreadSanitizer ignores Asio's fences. Ignoring them can only add reports.
  set_property(TARGET ${asio_users} APPEND PROPERTY COMPILE_OPTIONS -Wno-tsan)
endif()

if(REPROOF_TESTS OR REPROOF_FUZZ)
  add_library(relay_replay STATIC tests/replay.cpp tests/samples.cpp)
  target_link_libraries(relay_replay PUBLIC reproof::relay_rules)
endif()
if(REPROOF_FUZZ)
  add_subdirectory(fuzz)
endif()
if(REPROOF_TESTS)
  add_subdirectory(tests)
endif()
