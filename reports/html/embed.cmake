# cmake -DOUTPUT=FILE -DSCRIPTS=a.js,b.js -P embed.cmake defines what assets.hpp declares.
# A page in one file cannot import, so the scripts are joined in the order given, without their imports.
file(READ "${CMAKE_CURRENT_LIST_DIR}/page.html" page)
file(READ "${CMAKE_CURRENT_LIST_DIR}/page.css" style)
string(REPLACE "," ";" names "${SCRIPTS}")
set(script "")
foreach(name IN LISTS names)
  file(READ "${CMAKE_CURRENT_LIST_DIR}/${name}" text)
  string(REGEX REPLACE "\nimport {[^}]*} from \"[^\"]*\";" "" text "${text}")
  string(APPEND script "${text}\n")
endforeach()

set(code "#include \"reports/html/assets.hpp\"\n\n#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n\n")
string(APPEND code "using namespace std::string_view_literals;\n\n")
foreach(asset page style script)
  string(APPEND code "const std::string_view reproof::html::${asset} = R\"embedded(${${asset}})embedded\"sv;\n")
endforeach()
file(WRITE "${OUTPUT}" "${code}")
