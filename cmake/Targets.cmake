# reproof_library(NAME SOURCES ... [PUBLIC libs...] [PRIVATE libs...]) defines reproof::NAME.
function(reproof_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(reproof_${name} STATIC ${ARG_SOURCES})
  add_library(reproof::${name} ALIAS reproof_${name})
  target_compile_features(reproof_${name} PUBLIC cxx_std_20)
  target_include_directories(reproof_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_link_libraries(reproof_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# reproof_tests(NAME SOURCES ... [LIBRARIES libs...]) defines the Catch2 program NAME_tests and the CTest
# test NAME. Tests compile without optimisation, which more than halves their build time.
function(reproof_tests name)
  if(NOT REPROOF_TESTS)
    return()
  endif()
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name}_tests ${ARG_SOURCES})
  target_compile_options(${name}_tests PRIVATE -O0)
  target_link_libraries(${name}_tests PRIVATE reproof_testing ${ARG_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()
