#pragma once
// Throwaway projects for driving the built `reproof` from outside.

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/process.hpp"
#include "support/temp_dir.hpp"

namespace reproof::testing {

using Words = std::vector<std::string>;
using Files = std::map<std::string, std::string>;
/// Further keys of a JSON object. Each value is JSON text.
using Keys = std::map<std::string, std::string>;

std::string json_string(const std::string& text);

struct SampleCell {
  std::string find;
  std::string replace;
  std::string expect_red = "limit";
  std::string file = "rules.sh";
  Keys more;

  /// A copy with a key whose value is this string.
  [[nodiscard]] SampleCell with(const std::string& key, const std::string& text) const;
};

// Every project starts with these two files: a guard, and a suite with the checks "small", "limit" and "limit
// zero".
extern const std::string rules_sh;
extern const std::string suite_sh;
/// Turns "limit" red.
extern const SampleCell breaks_limit;
/// Changes a line of the same file that no check depends on.
extern const SampleCell harmless_edit;
/// Makes the suite run `script` before its first check.
SampleCell injecting(const std::string& script);

/// A C project for make. `a.c` has the guard of the check "limit", and the program `out/t` prints "b is 1"
/// from `b.c`.
Files make_sources();
extern const SampleCell breaks_a;
extern const SampleCell harmless_b;

struct Outcome {
  ExitStatus status;
  /// Standard output, then standard error.
  std::string text;
  /// The JSON report. Empty if none was written.
  std::string report;

  [[nodiscard]] int code() const { return status.signal == 0 ? status.code : 128 + status.signal; }
  /// The value at a JSON pointer: a string as it is, anything else as JSON.
  [[nodiscard]] std::string at(const std::string& pointer) const;
  /// For each cell, "KILLED" or "INCONCLUSIVE timeout".
  [[nodiscard]] Words grades() const;
};

/// A git repository, beside a folder that the suite knows as `$OUTSIDE` and can use to signal the test.
class SampleProject {
 public:
  explicit SampleProject(const Files& files = {}, const std::string& folder = "project");

  void write(const std::string& file, const std::string& bytes) const { write_file(root / file, bytes); }
  [[nodiscard]] std::string read(const std::string& file) const { return read_file(root / file); }
  /// Writes `a.mutations.json`, whose command is `sh suite.sh` unless `top` says otherwise.
  void fixture(const std::vector<SampleCell>& cells, const Keys& top = {}) const;
  void commit() const;

  /// The exit code of a shell line in the project.
  int sh(const std::string& line) const;
  /// `reproof` with these arguments, behind `wrapper`.
  [[nodiscard]] Command command(const Words& arguments) const;
  [[nodiscard]] Outcome reproof(const Words& arguments) const;
  /// `reproof run` with these flags, and its report.
  [[nodiscard]] Outcome run(Words flags = {}) const;
  /// Completes an outcome from a run that was given `--json` and `report_file()`.
  [[nodiscard]] Outcome outcome(ExitStatus status, std::string text = "") const;
  [[nodiscard]] fs::path report_file() const { return outside / "report.json"; }

  /// Hands the project to a user other than root, and runs `reproof` as that user from now on.
  void use_ordinary_user();

  /// Runs `reproof` after `setup`, as root of user and mount namespaces of its own.
  void use_own_namespaces(const std::string& setup);
  /// Runs `reproof` as in a container, where it can make no namespace.
  void refuse_namespaces();
  /// True while a process holds `flock $OUTSIDE/alive`.
  [[nodiscard]] bool has_live_process() const;

 private:
  TempDir base_{"reproof-test"};
  fs::path program_;

 public:
  const fs::path root;
  const fs::path outside;
  /// The TMPDIR of all that runs in the project.
  const fs::path temporary;
  Words wrapper;
};

/// Whether the kernel gives this user namespaces and overlays. If not, the test is skipped.
bool overlays_work();

/// The values of `--isolation` that can be tested here.
Words isolation_modes();

/// Polls for a long while, since tests run on loaded machines.
bool eventually(const std::function<bool()>& condition);

/// Kills a process of ours and all below it, so that none of them can react to another's death.
void kill_everything_under(pid_t pid);

}  // namespace reproof::testing
