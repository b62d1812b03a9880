# reproof_library(NAME [SPEED_CRITICAL] [SOURCES ...] PUBLIC libs... [PRIVATE libs...]) defines reproof::NAME for this
# folder. Only code that every byte or frame passes through is worth the time that full optimisation takes.
# A library may use only those that came before it, so no arrow can point backwards.
function(reproof_library name)
  cmake_parse_arguments(ARG SPEED_CRITICAL "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(reproof_${name} STATIC ${ARG_SOURCES})
  add_library(reproof::${name} ALIAS reproof_${name})
  target_compile_features(reproof_${name} PUBLIC cxx_std_20)
  if(NOT ARG_SPEED_CRITICAL)
    target_compile_options(reproof_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
  target_include_directories(reproof_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  if(NOT PROJECT_IS_TOP_LEVEL)
    target_include_directories(reproof_${name} SYSTEM INTERFACE "${PROJECT_SOURCE_DIR}")
  endif()
  file(RELATIVE_PATH folders "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  foreach(scope PUBLIC PRIVATE)
    foreach(library IN LISTS ARG_${scope})
      if(library MATCHES "^reproof::")
        get_target_property(below ${library} REPROOF_FOLDERS)
        list(APPEND folders ${below})
      else()
        # The installed package finds other projects' libraries in its own way: see packaging/CMakeLists.txt.
        set(library "$<BUILD_INTERFACE:${library}>")
      endif()
      target_link_libraries(reproof_${name} ${scope} "${library}")
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES folders)
  set_target_properties(reproof_${name} PROPERTIES
    EXPORT_NAME ${name} REPROOF_FOLDERS "${folders}" UNITY_BUILD ${REPROOF_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  # Its folder, then all that it may include from. scripts/lint holds the includes to this.
  list(JOIN folders " " line)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/layers/${name}" CONTENT "${line}\n")
endfunction()

# reproof_tests(NAME SOURCES ... [LIBRARIES libs...] [PROPERTIES ...]) defines the Catch2 program NAME_tests,
# and a CTest test "NAME: ..." for each of its cases. Tests compile without optimisation, which more than
# halves their build time.
function(reproof_tests name)
  if(NOT REPROOF_TESTS)
    return()
  endif()
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES;PROPERTIES" ${ARGN})
  add_executable(${name}_tests ${ARG_SOURCES})
  target_compile_options(${name}_tests PRIVATE -O0)
  target_precompile_headers(${name}_tests REUSE_FROM reproof_test_headers)
  target_link_libraries(${name}_tests PRIVATE reproof_testing ${ARG_LIBRARIES})
  catch_discover_tests(${name}_tests TEST_PREFIX "${name}: " PROPERTIES SKIP_RETURN_CODE 77 ${ARG_PROPERTIES})
endfunction()
