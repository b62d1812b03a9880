reproof_library(mutator
  SOURCES candidate.cpp regular_file.cpp
  PUBLIC reproof::support)

install(FILES fixture.schema.json DESTINATION "${CMAKE_INSTALL_DATADIR}/reproof")

add_subdirectory(fixture)
add_subdirectory(edit)
add_subdirectory(generate)
add_subdirectory(languages)
