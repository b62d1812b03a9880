# reproof_embed(LIBRARY NAME FILE) defines `std::string_view reproof::embedded::NAME()`, which gives the file's bytes,
# or none if FILE is empty. The assembler reads the file, which takes no time whatever its size.
function(reproof_embed library name file)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp")
  set(bytes "")
  if(file)
    get_filename_component(file "${file}" ABSOLUTE)
    set(bytes ".incbin \"${file}\"")
    set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${file}")
  endif()
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include <string_view>
asm(R"(.pushsection .rodata
reproof_@name@_begin: @bytes@
reproof_@name@_end:
.popsection)");
extern "C" __attribute__((visibility("hidden"))) const char reproof_@name@_begin[], reproof_@name@_end[];
namespace reproof::embedded {
std::string_view @name@() { return {reproof_@name@_begin, reproof_@name@_end}; }
}
]])
  set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(reproof_${library} PRIVATE "${source}")
endfunction()
