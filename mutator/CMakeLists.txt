reproof_library(mutator
  SOURCES dead_anchor.cpp diff.cpp discover.cpp fields.cpp fixture.cpp json.cpp keys.cpp mutant.cpp quoting.cpp
          regular_file.cpp source_text.cpp sources.cpp
  PUBLIC reproof::support
  PRIVATE nlohmann_json::nlohmann_json)
