find_package(Catch2 REQUIRED)

add_library(reproof_testing STATIC main.cpp installed.cpp locations.cpp)
target_compile_options(reproof_testing PRIVATE -O0)
target_link_libraries(reproof_testing PUBLIC Catch2::Catch2 reproof::support)
# One file knows these paths, so that the others compile alike in every checkout.
set_source_files_properties(locations.cpp PROPERTIES COMPILE_DEFINITIONS
  "REPROOF_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";REPROOF_BIN_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")

# For tests and benchmarks that drive the built program.
add_library(reproof_samples STATIC keyboard.cpp sample_project.cpp)
target_compile_options(reproof_samples PRIVATE -O0)
target_link_libraries(reproof_samples PUBLIC reproof_testing PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(reproof_samples reproof)
