#pragma once

#include "mutator/languages/c/syntax.hpp"

namespace reproof::scan {

/// What a file's `reproof-ignore` and `mull-ignore` comments, and their kin, switch off.
class Suppressions {
 public:
  explicit Suppressions(const Syntax& syntax);

  [[nodiscard]] bool covers(std::size_t line, std::string_view operator_name) const;

 private:
  struct Rule {
    std::size_t first_line = 0;
    std::size_t last_line = 0;
    std::string_view operator_name;
  };
  std::vector<Rule> rules_;
};

}  // namespace reproof::scan
