#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "mutator/languages/c/compile_database.hpp"

namespace reproof::scan {

/// Tells when a unit would find other headers although no file that it read has changed: a new one shadows
/// another or answers a `__has_include`, or a link leads elsewhere. It looks at each path once. Thread-safe.
class HeaderSearch {
 public:
  explicit HeaderSearch(fs::path project_top) : top_(std::move(project_top)) {}

  /// Of the file that each header's name leads to in each folder of the search. A listing of those folders
  /// would change with every build in the tree.
  std::string digest(const Unit& unit, const std::vector<std::string>& opened);

 private:
  const std::set<std::string>& names_for(const std::string& file);
  /// With links resolved. Empty if there is no such file.
  const std::string& target_of(const std::string& path);

  fs::path top_;
  std::mutex mutex_;
  std::map<std::string, std::set<std::string>> names_;
  std::unordered_map<std::string, std::string> targets_;
};

}  // namespace reproof::scan
