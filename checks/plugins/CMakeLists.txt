set(files
  node/jest.cjs node/mocha.cjs node/node_test.cjs node/preload.cjs node/results.cjs node/vitest.cjs
  node/process_state.cjs node/warm.cjs node/warm_jest.cjs node/warm_mocha.cjs node/warm_vitest.cjs
  node/warm_vitest_worker.cjs node/warm_node_test.cjs node/warm_round.cjs node/fresh_modules.mjs
  node/warm_channel.cjs node/warm_command.cjs node/warm_parts.cjs
  python/reproof_fork.py python/reproof_warm.py python/reproof_warm_suites.py
  python/reproof_pytest.py python/reproof_results.py python/reproof_unittest.py python/sitecustomize.py
  shim.sh)
list(JOIN files "," names)
add_custom_command(
  OUTPUT plugin_files.cpp
  COMMAND "${CMAKE_COMMAND}" -DOUTPUT=plugin_files.cpp "-DFILES=${names}" -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
  DEPENDS embed.cmake ${files}
  VERBATIM)

reproof_library(plugins
  SOURCES plugins.cpp result_line.cpp warm_frameworks.cpp "${CMAKE_CURRENT_BINARY_DIR}/plugin_files.cpp"
  PUBLIC reproof::check_records
  PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/plugin_files.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
