# Each example is a project of its own. packaging/tests/ grades cpp-smoke.
foreach(example node-prices python-billing ts-lease ts-sweepers)
  add_test(NAME example_${example} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/grade" $<TARGET_FILE:reproof> ${example})
  set_tests_properties(example_${example} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
foreach(example node-rota python-stock)
  add_test(NAME example_${example} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/grade-explored" $<TARGET_FILE:reproof> ${example})
  set_tests_properties(example_${example} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

# This gives its sources our warnings, and the linter their flags.
add_library(cpp_smoke_example OBJECT cpp-smoke/notifier.cpp cpp-smoke/smoke.cpp)
target_compile_options(cpp_smoke_example PRIVATE -O0)
target_link_libraries(cpp_smoke_example PRIVATE reproof::smoke)
