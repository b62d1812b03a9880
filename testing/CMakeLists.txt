add_library(reproof_testing STATIC main.cpp installed.cpp locations.cpp)
target_compile_options(reproof_testing PRIVATE -O0)
target_link_libraries(reproof_testing PUBLIC Catch2::Catch2 reproof::support)
# One file knows these paths, so that the others compile alike in every checkout.
set_source_files_properties(locations.cpp PROPERTIES COMPILE_DEFINITIONS
  "REPROOF_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";REPROOF_BIN_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")

add_library(reproof_test_headers OBJECT precompiled.cpp)
target_compile_options(reproof_test_headers PRIVATE -O0)
target_link_libraries(reproof_test_headers PRIVATE reproof_testing)
target_precompile_headers(reproof_test_headers PRIVATE
  catch.hpp <filesystem> <functional> <map> <optional> <set> <thread> <variant> <fmt/format.h>)

# For tests and benchmarks that drive the built program.
add_library(reproof_samples STATIC keyboard.cpp sample_project.cpp scanned_project.cpp)
target_compile_options(reproof_samples PRIVATE -O0)
target_link_libraries(reproof_samples PUBLIC reproof_testing PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(reproof_samples reproof)
