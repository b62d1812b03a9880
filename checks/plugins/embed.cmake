# cmake -DOUTPUT=FILE -DFILES=a,b -P embed.cmake defines what plugin_files.hpp declares.
set(code "#include \"checks/plugins/plugin_files.hpp\"\n\n#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n\n")
string(APPEND code "std::span<const reproof::PluginFile> reproof::plugin_files() {\n  static const PluginFile files[]{\n")
string(REPLACE "," ";" names "${FILES}")
foreach(name IN LISTS names)
  file(READ "${CMAKE_CURRENT_LIST_DIR}/${name}" text)
  string(APPEND code "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${code}  };\n  return files;\n}\n")
