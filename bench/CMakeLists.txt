add_executable(anchors_bench anchors_bench.cpp)
target_link_libraries(anchors_bench PRIVATE reproof::edit reproof::fixture)
add_executable(output_bench output_bench.cpp)
target_link_libraries(output_bench PRIVATE reproof::checks)

add_executable(crash_soak crash_soak.cpp)
target_link_libraries(crash_soak PRIVATE reproof_samples)
add_test(NAME crash_soak COMMAND crash_soak 48 7)
