reproof_library(relay SPEED_CRITICAL
  SOURCES link.cpp listener.cpp loop.cpp proxy.cpp relay.cpp
  PUBLIC reproof::relay_rules reproof::relay_toxics
  PRIVATE Boost::headers)
