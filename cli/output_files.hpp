#pragma once
// Files that a command writes its result to, each named by a flag.

#include <filesystem>

#include "cli/command.hpp"
#include "reports/terminal.hpp"

namespace reproof::cli {

template <class Result>
struct OutputFormat {
  const char* flag;
  const char* help;
  std::string (*render)(const Result&);
};

template <class Formats>
std::vector<std::string> flags_of(const Formats& formats) {
  std::vector<std::string> flags;
  flags.reserve(formats.size());
  for (const auto& format : formats) flags.emplace_back(format.flag);
  return flags;
}

class OutputFiles {
 public:
  /// Throws for a file that cannot be written, so that a run fails before it starts and not after. Removes
  /// older files, which could be taken for this run's: read any input reports first.
  OutputFiles(const Arguments& arguments, const std::vector<std::string>& flags);

  /// Prints the summary, and writes to each file what `render` gives for its flag's index. If one fails, it
  /// writes the others and then throws.
  void publish(const std::function<std::string(const Terminal&)>& summary,
               const std::function<std::string(std::size_t)>& render) const;

 private:
  std::map<std::size_t, std::filesystem::path> files_;
};

}  // namespace reproof::cli
