reproof_library(relay_explore
  SOURCES arrangement.cpp calibration.cpp departures.cpp director.cpp exploration.cpp races.cpp schedule.cpp
    search.cpp
  PUBLIC reproof::relay_core)

add_subdirectory(requests)

reproof_tests(explore
  SOURCES tests/exploration_test.cpp tests/model.cpp tests/requests_test.cpp tests/search_test.cpp
  LIBRARIES reproof::relay_requests relay_replay)
