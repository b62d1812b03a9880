reproof_library(language_javascript
  SOURCES importers.cpp language.cpp
  PUBLIC reproof::language_outline
  PRIVATE reproof::project_files)
reproof_embed(language_javascript javascript_outline outline.cjs)
reproof_embed(language_javascript javascript_runtime runtime.js)

# scripts/setup fetches it. The program carries it, with its licence.
set(REPROOF_BABEL_PARSER "${REPROOF_DATA_HOME}/reproof/babel-parser" CACHE PATH "The unpacked package @babel/parser 7")
if(EXISTS "${REPROOF_BABEL_PARSER}/lib/index.js")
  reproof_embed(language_javascript babel_parser "${REPROOF_BABEL_PARSER}/lib/index.js")
  reproof_embed(language_javascript babel_licence "${REPROOF_BABEL_PARSER}/LICENSE")
  if(PROJECT_IS_TOP_LEVEL)
    install(FILES "${REPROOF_BABEL_PARSER}/LICENSE" DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME LICENSE.babel-parser)
  endif()
else()
  message(STATUS "${REPROOF_BABEL_PARSER} is missing, so this reproof will not read JavaScript or TypeScript")
  reproof_embed(language_javascript babel_parser "")
  reproof_embed(language_javascript babel_licence "")
endif()
