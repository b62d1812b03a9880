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
  std::string line = replace_all(replace_all(printable(text), "##[", "#\\#["), "##vso[", "#\\#vso[");
  return trim(line).starts_with("::") ? "\\" + line : line;
}

std::string format_duration(std::chrono::milliseconds duration) {
  const auto seconds = std::chrono::round<std::chrono::seconds>(duration).count();
  if (seconds < 10) return fmt::format("{:.1f} s", std::chrono::duration<double>(duration).count());
  if (seconds < 60) return fmt::format("{} s", seconds);
  return fmt::format("{} min {:02} s", seconds / 60, seconds % 60);
}

}  // namespace reproof
