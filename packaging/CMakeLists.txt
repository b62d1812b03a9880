include(CMakePackageConfigHelpers)

install(FILES ../CHANGELOG.md ../LICENSE ../README.md TYPE DOC)
install(DIRECTORY ../docs TYPE DOC REGEX "/docs/(tests|CMakeLists.txt)$" EXCLUDE)
install(FILES ../bench/README.md DESTINATION "${CMAKE_INSTALL_DOCDIR}/bench")
install(DIRECTORY ../examples TYPE DOC
  REGEX "/examples/([^/]+/(build|\\.reproof|__pycache__|node_modules)|grade[^/]*|CMakeLists.txt|tsconfig.json)$" EXCLUDE)

# The public headers. Only the standard library and each other may be included from them.
set(include_dir "${CMAKE_INSTALL_INCLUDEDIR}/reproof")
foreach(header
    relay/errors relay/frame relay/relay relay/rule
    smoke/barrier smoke/checks smoke/child smoke/expect smoke/janitor smoke/servers smoke/wait smoke/window
    support/descriptor support/error support/janitor support/process)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES "../${header}.hpp" DESTINATION "${include_dir}/${folder}")
endforeach()

# The name by which programs load an imported library, such as libfmt.so.9; for an archive, its file's name.
function(reproof_runtime_file target result)
  get_target_property(file ${target} LOCATION)
  execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${file}" OUTPUT_VARIABLE headers ERROR_QUIET)
  if(headers MATCHES "SONAME +([^\n]+)")
    cmake_path(REPLACE_FILENAME file "${CMAKE_MATCH_1}")
  endif()
  set(${result} "${file}" PARENT_SCOPE)
endfunction()

# The archives fit only the versions that they were compiled against, and no public header needs those
# libraries' headers. So the package links the very files that the program loads, and asks for no -dev package.
set(runtime_files "")
foreach(library fmt::fmt OpenSSL::Crypto)
  reproof_runtime_file(${library} file)
  string(APPEND runtime_files "\n    \"${file}\"")
endforeach()

set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/reproof")
install(TARGETS reproof_relay reproof_relay_core reproof_relay_explore reproof_relay_protocols
  reproof_relay_recording reproof_relay_requests reproof_relay_rules reproof_relay_toxics reproof_smoke reproof_support
  EXPORT reproof INCLUDES DESTINATION "${include_dir}")
install(EXPORT reproof NAMESPACE reproof:: FILE reproof-targets.cmake DESTINATION "${config_dir}")
configure_file(reproof-config.cmake.in reproof-config.cmake @ONLY)
write_basic_package_version_file(reproof-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/reproof-config.cmake"
  "${CMAKE_CURRENT_BINARY_DIR}/reproof-config-version.cmake" DESTINATION "${config_dir}")

if(REPROOF_PROGRAM)
  add_subdirectory(portable)
  include(Debian.cmake)
endif()

if(REPROOF_TESTS)
  add_subdirectory(tests)
endif()
