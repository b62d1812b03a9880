#include "support/log_gist.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace reproof {
namespace {

/// It only says that something below it failed.
bool is_from_a_wrapper(std::string_view line) {
  constexpr std::array starts{
      "npm error Lifecycle",        "npm error code",    "npm error path", "npm error workspace",
      "npm error location",         "npm error command", "npm ERR! ",      "error Command failed",
      "info Visit https://yarnpkg", "Exit status ",      "[exit ",         "ninja: build stopped"};
  return std::ranges::any_of(starts, [&](std::string_view start) { return line.starts_with(start); }) ||
         contains(line, "ELIFECYCLE") || contains(line, "ERR_PNPM_RECURSIVE_RUN") ||
         (contains(line, ": *** [") && contains(line, "] Error "));
}

bool opens_an_error(std::string_view line) {
  constexpr std::array signs{"error:", "Error:", "error TS", "error[E"};
  return std::ranges::any_of(signs, [&](std::string_view sign) { return contains(line, sign); });
}

}  // namespace

std::vector<std::string> gist_of_log(std::string_view log) {
  constexpr std::size_t most_lines = 6;
  constexpr std::size_t longest_line = 200;
  std::vector<std::string_view> lines = split_lines(log);
  // A log has each command behind "$ ", and those before the last did not fail, or were tried again.
  const auto last_command = std::find_if(lines.rbegin(), lines.rend(),
                                         [](std::string_view line) { return line.starts_with("$ "); });
  lines.erase(lines.begin(), last_command.base());
  std::erase_if(lines,
                [](std::string_view line) { return trim(line).empty() || is_from_a_wrapper(trim(line)); });
  const auto error = static_cast<std::size_t>(std::ranges::find_if(lines, opens_an_error) - lines.begin());
  const std::size_t first = std::min(error, lines.size() - std::min(lines.size(), most_lines));
  std::vector<std::string> gist;
  for (std::size_t i = first; i < std::min(first + most_lines, lines.size()); ++i)
    gist.push_back(shortened(lines[i], longest_line));
  return gist;
}

std::string cause_in_log(std::string_view log) {
  const std::vector<std::string> gist = gist_of_log(log);
  if (gist.empty()) return "";
  const auto error = std::ranges::find_if(gist, opens_an_error);
  return ": " + std::string(trim(error == gist.end() ? gist.back() : *error));
}

}  // namespace reproof
