find_package(rapidcheck REQUIRED)

target_compile_options(reproof_relay_replay PRIVATE -O0)

# These open no socket, so scripts/self-scan may run them on mutants.
reproof_tests(framers
  SOURCES framers_test.cpp http_framer_test.cpp mongodb_framer_test.cpp nats_framer_test.cpp
    postgres_framer_test.cpp properties_test.cpp redis_framer_test.cpp
  LIBRARIES rapidcheck reproof::relay_replay)

reproof_tests(relay
  SOURCES relay_test.cpp rules_test.cpp sockets.cpp toxics_test.cpp
  LIBRARIES reproof::relay reproof::relay_replay)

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
