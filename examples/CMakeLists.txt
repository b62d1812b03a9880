# Each example is a project of its own. packaging/tests/ grades cpp-smoke.
add_test(NAME example_node COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/grade" $<TARGET_FILE:reproof> node-prices node)
add_test(NAME example_python COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/grade" $<TARGET_FILE:reproof> python-billing python3)
set_tests_properties(example_node example_python PROPERTIES SKIP_RETURN_CODE 77)
