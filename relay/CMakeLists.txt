option(REPROOF_FUZZ "Build the libFuzzer programs; see scripts/fuzz" OFF)

# Framing, rules and toxics: no sockets, no threads and no clock of their own.
reproof_library(relay_core
  SOURCES
  address.cpp conversation.cpp names.cpp outbox.cpp rule.cpp rulebook.cpp
  framers/bson.cpp framers/framer.cpp framers/http.cpp framers/lines.cpp framers/mongodb.cpp framers/nats.cpp
  framers/postgres.cpp framers/raw.cpp framers/redis.cpp framers/redis_commands.cpp
  toxics/bandwidth.cpp toxics/chain.cpp toxics/latency.cpp toxics/limit_data.cpp toxics/reset_peer.cpp
  toxics/slicer.cpp toxics/slow_close.cpp toxics/timeout.cpp toxics/toxic.cpp
  PUBLIC reproof::support)

reproof_library(relay
  SOURCES net/link.cpp net/listener.cpp net/loop.cpp proxy.cpp relay.cpp
  PUBLIC reproof::relay_core
  PRIVATE Boost::headers)

set(asio_users reproof_relay)
if(REPROOF_PROGRAM)
  reproof_library(relay_control
    SOURCES control/api.cpp control/http_server.cpp control/messages.cpp control/serve.cpp control/target.cpp
    PUBLIC reproof::relay
    PRIVATE Boost::headers nlohmann_json::nlohmann_json)
  list(APPEND asio_users reproof_relay_control)
endif()

if(REPROOF_SANITIZE MATCHES "thread" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC warns that ThreadSanitizer ignores Asio's fences. Ignoring them can only add reports.
  set_property(TARGET ${asio_users} APPEND PROPERTY COMPILE_OPTIONS -Wno-tsan)
endif()

if(REPROOF_TESTS OR REPROOF_FUZZ)
  reproof_library(relay_replay SOURCES tests/replay.cpp tests/samples.cpp PUBLIC reproof::relay_core)
endif()
if(REPROOF_FUZZ)
  add_subdirectory(fuzz)
endif()
if(REPROOF_TESTS)
  add_subdirectory(tests)
endif()
