set(files
  node/jest.cjs node/mocha.cjs node/node_test.cjs node/preload.cjs node/results.cjs node/vitest.cjs
  python/reproof_pytest.py python/reproof_results.py python/reproof_unittest.py python/sitecustomize.py
  shim.sh)
list(JOIN files "," names)
add_custom_command(
  OUTPUT plugin_files.cpp
  COMMAND "${CMAKE_COMMAND}" -DOUTPUT=plugin_files.cpp "-DFILES=${names}" -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
  DEPENDS embed.cmake ${files}
  VERBATIM)

reproof_library(plugins
  SOURCES plugins.cpp result_line.cpp "${CMAKE_CURRENT_BINARY_DIR}/plugin_files.cpp"
  PUBLIC reproof::check_records
  PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/plugin_files.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
