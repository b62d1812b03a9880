#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "mutator/languages/c/header_search.hpp"
#include "mutator/languages/c/parser.hpp"
#include "project/project.hpp"

namespace reproof::scan {

/// Keeps each unit's parse in `.reproof/`. It is used again only while the unit's flags, every file that it
/// read, the headers that its `#include` lines could find and reproof itself are as they were. Thread-safe.
class ParseCache {
 public:
  explicit ParseCache(const Project& project) : results_dir_(project.results_dir()), search_(project.top) {}

  /// As `scan::parse`. An entry that cannot be read or written is done without.
  std::vector<Syntax> parse(const Unit& unit, const WantedSource& wanted, GuardMacros macros);

 private:
  std::string digest_of_file(const fs::path& file, const WantedSource& wanted);
  std::optional<std::vector<Syntax>> recall(const fs::path& entry, const Unit& unit,
                                            const WantedSource& wanted);

  fs::path results_dir_;
  HeaderSearch search_;
  std::mutex mutex_;
  std::map<fs::path, std::string> digests_;
};

}  // namespace reproof::scan
