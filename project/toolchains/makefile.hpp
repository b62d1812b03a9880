#pragma once
// A Makefile's rules, read without running make. Includes, conditionals and functions are not followed.

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace reproof::authoring {

class Makefile {
 public:
  explicit Makefile(std::string_view text);

  /// `test`, `check` or `tests`. Empty if there is none.
  [[nodiscard]] std::string test_target() const;

  /// `all`, or if that would run the tests, those of its prerequisites that would not.
  [[nodiscard]] std::vector<std::string> build_targets() const;

 private:
  using Names = std::vector<std::string>;
  using Seen = std::set<std::string>;

  struct Rule {
    Names prerequisites;
    /// The words of the recipe's calls of make.
    Names submakes;
    bool has_recipe = false;
  };

  void read_line(std::string_view line);
  void add_expanded(const Names& words, Seen& variables, Names& expanded) const;
  void add_test_targets(const std::string& target, Seen& tests) const;
  bool reaches(const std::string& target, const Seen& tests, Seen& seen) const;

  std::map<std::string, Rule> rules_;
  /// Every word that is assigned to each.
  std::map<std::string, Names> variables_;
  /// The targets of the rule that is being read.
  Names current_;
};

}  // namespace reproof::authoring
