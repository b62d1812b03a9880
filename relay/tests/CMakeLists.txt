find_package(rapidcheck REQUIRED)

target_compile_options(reproof_relay_replay PRIVATE -O0)

reproof_tests(relay
  SOURCES framers_test.cpp properties_test.cpp relay_test.cpp rules_test.cpp sockets.cpp toxics_test.cpp
  LIBRARIES rapidcheck reproof::relay reproof::relay_replay)
