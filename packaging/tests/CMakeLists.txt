add_test(NAME subproject COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/subproject")
add_test(NAME program_alone COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/program_alone")
set(tests subproject program_alone)

# Instrumented libraries link only into instrumented programs.
if(NOT REPROOF_SANITIZE)
  add_test(NAME installed COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/installed" "${PROJECT_BINARY_DIR}")
  add_test(NAME debian_package COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/debian_package" "${PROJECT_BINARY_DIR}")
  add_test(NAME packages COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/packages" "${PROJECT_BINARY_DIR}" "${oldest_root}")
  # All write the build folder's install manifest.
  set_tests_properties(installed debian_package packages PROPERTIES RESOURCE_LOCK install_manifest)
  list(APPEND tests installed debian_package packages)
endif()

# The scripts use this build's CMake, compiler and libraries.
cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_folder)
cmake_path(CONVERT "${CMAKE_PREFIX_PATH}" TO_NATIVE_PATH_LIST prefixes)
set_tests_properties(${tests} PROPERTIES SKIP_RETURN_CODE 77
  ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}"
  ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${cmake_folder};CMAKE_PREFIX_PATH=path_list_append:${prefixes}")
