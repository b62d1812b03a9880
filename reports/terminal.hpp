#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace reproof {

/// What a stream can show.
struct Terminal {
  bool colour = false;
  /// A line can be redrawn.
  bool live = false;

  /// Plain unless `fd` is a terminal; honours NO_COLOR, CI and TERM=dumb.
  static Terminal of(int fd);

  enum class Ink { Bold = 1, Dim = 2, Red = 31, Green = 32, Yellow = 33 };
  [[nodiscard]] std::string paint(Ink ink, std::string_view text) const;
};

/// Untrusted text as one harmless line: it cannot steer a terminal or give a command to a CI log viewer.
std::string harmless(std::string_view text);

/// "0.4 s", "12 s", "3 min 05 s".
std::string format_duration(std::chrono::milliseconds duration);

}  // namespace reproof
