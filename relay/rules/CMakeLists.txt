reproof_library(relay_rules SPEED_CRITICAL
  SOURCES conversation.cpp outbox.cpp rule_set.cpp
  PUBLIC reproof::relay_protocols reproof::relay_recording)
