reproof_library(regress
  SOURCES comparison.cpp course.cpp decision.cpp programs.cpp regress.cpp render.cpp render_json.cpp
    result.cpp roster.cpp
  PUBLIC reproof::runner
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)

reproof_tests(regress SOURCES tests/regress_test.cpp LIBRARIES reproof::regress)
