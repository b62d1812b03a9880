reproof_library(relay_protocols SPEED_CRITICAL
  SOURCES bson.cpp framer.cpp http.cpp lines.cpp mongodb.cpp nats.cpp postgres.cpp postgres_statements.cpp
    raw.cpp redaction.cpp redis.cpp redis_commands.cpp sql.cpp
  PUBLIC reproof::relay_core)

if(REPROOF_TESTS)
  find_package(rapidcheck REQUIRED)
endif()
# These open no socket, so scripts/self-scan may run them on mutants.
reproof_tests(protocols
  SOURCES tests/framers_test.cpp tests/http_framer_test.cpp tests/mongodb_framer_test.cpp
    tests/nats_framer_test.cpp tests/postgres_framer_test.cpp tests/properties_test.cpp
    tests/redaction_test.cpp tests/redis_framer_test.cpp
  LIBRARIES rapidcheck relay_replay)
