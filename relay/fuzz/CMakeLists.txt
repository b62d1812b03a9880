if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "REPROOF_FUZZ needs Clang; scripts/fuzz configures such a build")
endif()

foreach(library core protocols rules)
  target_compile_options(reproof_relay_${library} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()

add_library(framer_fuzzer OBJECT framer_fuzzer.cpp)
target_link_libraries(framer_fuzzer PUBLIC relay_replay)

foreach(framer http lines mongodb nats postgres raw redis)
  add_executable(${framer}_fuzzer)
  target_link_libraries(${framer}_fuzzer PRIVATE framer_fuzzer)
  target_link_options(${framer}_fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()
