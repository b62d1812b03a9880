add_subdirectory(output)
