#pragma once
// Commands describe their options as plain values, so that one file alone compiles CLI11.

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/error.hpp"

namespace reproof::cli {

struct Option {
  /// "--json", "-j,--jobs", or a bare word for the positional arguments.
  std::string names;
  /// How the help names the value, as in "FILE". Empty for a flag that takes none. Shells complete a FILE,
  /// FIXTURE, REPORT, PATH, DIR or REV.
  std::string value;
  std::string help;
  bool repeatable = false;
  /// The words that a shell offers for the value.
  std::vector<std::string> choices;

  /// The last of its names.
  [[nodiscard]] std::string name() const { return names.substr(names.rfind(',') + 1); }
};

/// By each option's name.
using OptionValues = std::map<std::string, std::vector<std::string>>;

/// What the user gave, on the command line or else in reproof.json.
class Arguments {
 public:
  explicit Arguments(OptionValues given, std::set<std::string> from_settings = {})
      : given_(std::move(given)), from_settings_(std::move(from_settings)) {}

  [[nodiscard]] bool is_from_settings(const std::string& name) const { return from_settings_.contains(name); }
  [[nodiscard]] bool has(const std::string& name) const { return !all(name).empty(); }
  /// Throws std::out_of_range for a name that the command did not declare.
  [[nodiscard]] const std::vector<std::string>& all(const std::string& name) const { return given_.at(name); }
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  /// Throws an Error unless the value is a whole number from `least` to `most`.
  [[nodiscard]] std::optional<long long> number(const std::string& name, long long least,
                                                long long most) const;

 private:
  OptionValues given_;
  std::set<std::string> from_settings_;
};

struct Subcommand {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::function<ExitCode(const Arguments&)> run;
  /// If the command line names a revision whose settings hold instead of the work tree's: its file, or "".
  std::function<std::optional<std::string>(const Arguments&)> settings_at_base;
};

/// Parses the command line and runs the chosen command: one of `own`, `completion`, `man` or `schema`.
/// Returns the exit code.
int dispatch(const std::vector<Subcommand>& own, int argc, char** argv);

}  // namespace reproof::cli
