#pragma once
// The tab-separated fields of the files in a wire folder.

#include <fmt/format.h>

#include <string>
#include <string_view>

namespace reproof {

/// Appends the text, with `%` and control bytes percent-encoded, and a tab.
inline void append_field(std::string& out, std::string_view text) {
  for (const char c : text) {
    if (c == '%' || static_cast<unsigned char>(c) < ' ') {
      out += fmt::format("%{:02x}", static_cast<unsigned>(c));
    } else {
      out += c;
    }
  }
  out += '\t';
}

}  // namespace reproof
