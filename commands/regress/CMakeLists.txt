reproof_library(regress
  SOURCES comparison.cpp decision.cpp defaults.cpp regress.cpp render.cpp render_json.cpp result.cpp
  PUBLIC reproof::formats reproof::runner
  PRIVATE nlohmann_json::nlohmann_json)

reproof_tests(regress
  SOURCES tests/regress_test.cpp
  LIBRARIES reproof::regress)
