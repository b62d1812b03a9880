reproof_library(relay_rules
  SOURCES conversation.cpp outbox.cpp rule_set.cpp
  PUBLIC reproof::relay_protocols reproof::relay_recording)
