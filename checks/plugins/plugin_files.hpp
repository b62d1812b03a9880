#pragma once
// The plug-ins' sources, which embed.cmake puts in the program.

#include <span>
#include <string_view>

namespace reproof {

struct PluginFile {
  std::string_view path;
  std::string_view text;
};

std::span<const PluginFile> plugin_files();

}  // namespace reproof
