add_executable(anchors_bench anchors_bench.cpp)
target_link_libraries(anchors_bench PRIVATE reproof::mutator)
add_executable(output_bench output_bench.cpp)
target_link_libraries(output_bench PRIVATE reproof::output)
