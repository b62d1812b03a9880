#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace reproof {

/// Which of a project's files a text may load or run, going by the names in it. It knows no language, and so
/// errs toward too many.
class MentionIndex {
 public:
  explicit MentionIndex(const std::vector<std::string>& files);

  /// In a file, a name needs its extension unless its line imports something, and a folder must look like a
  /// path or a string.
  [[nodiscard]] std::set<std::string> in_text(std::string_view text) const;
  /// In a shell line, any word may be a folder, or a program that is built from a source of its name.
  [[nodiscard]] std::set<std::string> in_shell_line(std::string_view line) const;

 private:
  using Index = std::map<std::string, std::vector<std::string>, std::less<>>;

  void add_mentions(std::string_view line, bool is_shell, std::set<std::string>& found) const;

  Index by_name_;
  Index by_stem_;
  Index by_folder_;
};

}  // namespace reproof
