#pragma once
// A compiled framework's console leaves questions open: which tests passed in silence, which may fail, and
// whether a failure was in a hook. They are settled after the run, and only if a label depends on them.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reproof {

/// The tree as the suite left it.
struct TrialAccess {
  /// Runs a shell line at the project's root, and gives its output.
  std::function<std::string(const std::string& line)> run;
  std::function<std::optional<std::string>(const std::string& file)> read;
  /// The suite's own line.
  std::string command;
  bool has_failed = false;
};

namespace output {

class TranscriptBuilder;

/// How to ask a framework's programs. In each line of shell, `$p` is a program.
struct Inquiry {
  /// Text that every such program holds.
  std::string_view signature;
  std::string_view list_tests;
  std::vector<std::string> (*read_list)(std::string_view listing);
  /// Lists the tests that are allowed to fail.
  std::string_view list_allowed;
  /// Runs one test so that it prints the names of all its sections.
  std::string (*show_sections)(std::string_view test) = nullptr;
  /// The functions that run around a test's body, and the macro whose first argument is a class that does.
  bool (*is_hook)(std::string_view function) = [](std::string_view) { return false; };
  std::string_view fixture_macro;
  /// What only this test's heading holds in the source.
  std::string (*in_heading)(std::string_view id) = [](std::string_view id) {
    return '"' + std::string(id) + '"';
  };
  /// What the ids of a fixture's tests open with. Empty if they do not show it.
  std::string_view (*fixture_prefix)(std::string_view id) = [](std::string_view) {
    return std::string_view();
  };
  /// For a framework of another language than C++: whether a failure at `file:line` is a hook's.
  bool (*lies_in_hook)(const std::string& place, std::string_view test, const TrialAccess&) = nullptr;
  /// How many words, from these two on, choose a reporter that is not read.
  std::size_t (*other_reporter)(std::string_view word, std::string_view next) = nullptr;
};

void settle_doubts(TranscriptBuilder& builder, const TrialAccess& access);

}  // namespace output
}  // namespace reproof
