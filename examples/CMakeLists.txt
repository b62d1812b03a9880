# Each example is a project of its own. packaging/tests/ grades cpp-smoke.
add_test(NAME example_node COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/grade" $<TARGET_FILE:reproof> node-prices node)
add_test(NAME example_python COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/grade" $<TARGET_FILE:reproof> python-billing python3)
set_tests_properties(example_node example_python PROPERTIES SKIP_RETURN_CODE 77)
foreach(example node-rota python-stock)
  add_test(NAME example_${example} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/grade-explored" $<TARGET_FILE:reproof> ${example})
  set_tests_properties(example_${example} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

# This gives its sources our warnings, and the linter their flags.
add_library(cpp_smoke_example OBJECT cpp-smoke/notifier.cpp cpp-smoke/smoke.cpp)
target_compile_options(cpp_smoke_example PRIVATE -O0)
target_link_libraries(cpp_smoke_example PRIVATE reproof::smoke)
