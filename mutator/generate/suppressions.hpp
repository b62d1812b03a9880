#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace reproof::scan {

/// Lines count from 1.
struct Comment {
  std::string_view text;
  std::size_t first_line = 0;
  std::size_t last_line = 0;
};

/// What a file's `reproof-ignore` comments, and those of Mull, Stryker and mutmut, switch off.
class Suppressions {
 public:
  Suppressions(std::string_view text, const std::vector<Comment>& comments);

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
