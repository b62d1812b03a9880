target_compile_options(relay_replay PRIVATE -O0)

reproof_tests(relay
  SOURCES relay_test.cpp rules_test.cpp sockets.cpp toxics_test.cpp
  LIBRARIES reproof::relay relay_replay)

# These start `reproof relay` or real servers.
reproof_tests(relay_system
  SOURCES control_test.cpp programs.cpp servers_test.cpp sockets.cpp
  LIBRARIES nlohmann_json::nlohmann_json reproof::smoke)
add_dependencies(relay_system_tests reproof)

if(REPROOF_FIXTURES)
  pkg_check_modules(DRIVERS REQUIRED IMPORTED_TARGET libmongoc-1.0 libnats)
  target_sources(relay_system_tests PRIVATE drivers_test.cpp)
  target_link_libraries(relay_system_tests PRIVATE PkgConfig::DRIVERS)
endif()
