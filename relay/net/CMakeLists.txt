reproof_library(relay SPEED_CRITICAL
  SOURCES explore_agent.cpp explore_channel.cpp explored_run.cpp link.cpp listener.cpp
    loop.cpp proxy.cpp relay.cpp
  PUBLIC reproof::relay_requests reproof::relay_rules reproof::relay_toxics
  PRIVATE Boost::headers)
