reproof_library(explore
  SOURCES explore.cpp render.cpp render_html.cpp
  PUBLIC reproof::directed reproof::formats reproof::runner
  PRIVATE nlohmann_json::nlohmann_json)

reproof_tests(explore_command
  SOURCES tests/command_test.cpp ../../relay/tests/programs.cpp ../../relay/tests/sockets.cpp
  LIBRARIES reproof_samples reproof::smoke)
