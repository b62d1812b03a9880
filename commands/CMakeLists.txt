# None may use another.
add_subdirectory(authoring)
add_subdirectory(explore)
add_subdirectory(gate)
add_subdirectory(merge)
add_subdirectory(regress)
add_subdirectory(scan)
