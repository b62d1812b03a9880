add_executable(anchors_bench anchors_bench.cpp)
target_link_libraries(anchors_bench PRIVATE reproof::mutator)
