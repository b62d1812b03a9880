foreach(client node python)
  add_test(NAME client_${client} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${client}/tests/run" $<TARGET_FILE_DIR:reproof>)
  set_tests_properties(client_${client} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
