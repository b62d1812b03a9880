#include "checks/frameworks/framework.hpp"

#include <array>

#include "support/environment.hpp"
#include "support/shell_words.hpp"

namespace reproof::output {
namespace {

/// A word with blanks in it may be a line for another shell, as after `sh -c`.
void outline_words(std::string_view line, Outline& out) {
  for (const ShellToken& token : shell_tokens(line, ";|&()\n")) {
    if (token.is_operator) {
      if (has_any_char(token.text, ";|\n") || token.text == "&&") out.last_step.clear();
    } else if (has_any_char(token.text, " \t\n")) {
      outline_words(token.text, out);
    } else {
      for (const Framework* framework : all_frameworks()) {
        if (framework->is_stop_flag != nullptr && !ends_with_any(token.text, {"=0", "=false"}) &&
            framework->is_stop_flag(token.text, out.last_step))
          out.note_stop_flag(token.text);
      }
      out.last_step.push_back(token.text);
    }
  }
}

}  // namespace

std::span<const Framework* const> all_frameworks() {
  static constexpr std::array table{&ctest_framework,   &toolchain_framework, &googletest_framework,
                                    &catch2_framework,  &doctest_framework,   &pytest_framework,
                                    &go_framework,      &cargo_framework,     &unittest_framework,
                                    &marked_framework,  &announced_framework, &unity_framework,
                                    &pugixml_framework, &thrown_framework};
  return table;
}

void outline_command(std::string_view line, Outline& out) {
  out.has_steps = contains(line, "&&");
  for (const Framework* framework : all_frameworks()) {
    const std::string name(framework->flag_variable);
    if (!name.empty()) outline_words(name + "=" + environment_variable(name) + ";", out);
  }
  outline_words(line, out);
}

bool has_short_flag(std::string_view word, char flag) {
  return word.size() <= 4 && eat(word, "-") && std::ranges::all_of(word, is_letter) &&
         word.find(flag) != npos;
}

}  // namespace reproof::output
