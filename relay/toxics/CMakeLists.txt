reproof_library(relay_toxics SPEED_CRITICAL
  SOURCES bandwidth.cpp chain.cpp latency.cpp limit_data.cpp noop.cpp reset_peer.cpp slicer.cpp
    slow_close.cpp timeout.cpp toxic.cpp
  PUBLIC reproof::relay_core)
