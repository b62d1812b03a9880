#include "reports/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "support/environment.hpp"
#include "support/text.hpp"

namespace reproof {

Terminal Terminal::of(int fd) {
  const bool capable = ::isatty(fd) == 1 && environment_variable("TERM") != "dumb";
  return {.colour = capable && environment_variable("NO_COLOR").empty(),
          .live = capable && environment_variable("CI").empty()};
}

std::string Terminal::paint(Ink ink, std::string_view text) const {
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(ink), text) : std::string(text);
}

std::string harmless(std::string_view text) {
  // GitHub's runner skips Unicode spaces before `::`, and compares by a culture's rules, which pass over
  // other characters. So only visible ASCII counts here.
  std::string line;
  std::string visible;
  std::size_t first_visible = 0;
  for (const char c : printable(text)) {
    if (c == '[' &&
        (visible.ends_with("##") || visible.ends_with("##vso") || visible.ends_with("##teamcity")))
      line += '\\';
    if (c > ' ' && c <= '~') {
      if (visible.empty()) first_visible = line.size();
      visible += c;
    }
    line += c;
  }
  if (visible.starts_with("::")) line.insert(first_visible, 1, '\\');
  return line;
}

std::string format_duration(std::chrono::milliseconds duration) {
  const auto seconds = std::chrono::round<std::chrono::seconds>(duration).count();
  if (seconds < 10) return fmt::format("{:.1f} s", std::chrono::duration<double>(duration).count());
  if (seconds < 60) return fmt::format("{} s", seconds);
  return fmt::format("{} min {:02} s", seconds / 60, seconds % 60);
}

}  // namespace reproof
