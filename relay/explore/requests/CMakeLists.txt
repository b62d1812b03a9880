reproof_library(relay_requests
  SOURCES mongodb.cpp nats.cpp postgres.cpp reader.cpp redis.cpp
  PUBLIC reproof::relay_explore reproof::relay_protocols)
