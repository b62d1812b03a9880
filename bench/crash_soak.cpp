// Ends runs of a make project at random moments, and checks that nothing of a mutant remains.
// Usage: crash_soak [RUNS [SEED [MODE]]]

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <random>
#include <thread>

#include "support/error.hpp"
#include "support/process_tree.hpp"
#include "testing/sample_project.hpp"

namespace {

using namespace reproof;
using namespace reproof::testing;
using Clock = std::chrono::steady_clock;

enum class Victim { Runner, Group, Everything };

struct Blow {
  std::string_view name;
  int signal;
  Victim victim;
};

constexpr std::array blows{Blow{"SIGKILL runner", SIGKILL, Victim::Runner},
                           Blow{"SIGKILL group", SIGKILL, Victim::Group},
                           Blow{"SIGKILL everything", SIGKILL, Victim::Everything},
                           Blow{"SIGTERM", SIGTERM, Victim::Runner},
                           Blow{"SIGINT", SIGINT, Victim::Group},
                           Blow{"SIGHUP", SIGHUP, Victim::Runner}};

struct Tally {
  int runs = 0;
  int cut_short = 0;
  int mutant_in_tree = 0;
};

/// This process adopts every orphan, so none is left once it has no child.
bool all_processes_end() {
  return eventually([] {
    while (::waitpid(-1, nullptr, WNOHANG) > 0) {
    }
    return children_of(::getpid()).empty();
  });
}

/// A scan in place, whose mutants are confined and switched.
constexpr std::string_view scan_mode = "scan";

class Soak {
 public:
  explicit Soak(std::string mode) : mode_(std::move(mode)) {
    // The suite leaves a detached child with no environment, which only a supervisor can find.
    // A mutant also overwrites a source.
    const std::string command =
        "setsid env -i sleep 600 & sleep 0.01; out/t || { echo broken > t.c; sleep 0.01; false; }";
    project_.fixture({breaks_a, harmless_b, {"return 0", "return 0 + 1", "limit", "a.c"}},
                     {{"build", "\"make\""}, {"command", json_string(command)}});
    project_.write("compile_commands.json",
                   fmt::format(R"([{{"directory": {}, "file": "a.c", "command": "cc -c a.c"}}])",
                               json_string(project_.root)));
    arguments_ = mode_ == scan_mode
                     ? Words{"scan",        "a.c",      "--operators", "never_fire,always_fire",
                             "--isolation", "in-place", "--build",     "make",
                             "--command",   command,    "--timeout",   "1m"}
                     : Words{"run", "--isolation", mode_};
    arguments_.insert(arguments_.end(), {"--json", project_.report_file()});
    if (project_.sh("make") != 0) throw Error("the sample does not build");
    pristine_ = tree();
    const auto started = Clock::now();
    const Outcome whole = project_.reproof(arguments_);
    whole_run_ = Clock::now() - started;
    if (std::ranges::count(whole.grades(), "KILLED") != (mode_ == scan_mode ? 1 : 2) || tree() != pristine_)
      throw Error("wrong verdicts:\n" + whole.text);
  }

  /// `moment` is a share of a whole run's time.
  void strike(const Blow& blow, double moment, Tally& tally) {
    ++tally.runs;
    {
      const auto started = Clock::now();
      Process runner(project_.command(arguments_));
      // The machine's speed drifts, and a run that beats the blow gives the new length.
      if (runner.wait_for(std::chrono::duration_cast<std::chrono::milliseconds>(whole_run_ * moment))) {
        whole_run_ = Clock::now() - started;
      } else {
        whole_run_ += whole_run_ / 100;
        ++tally.cut_short;
      }
      tally.mutant_in_tree += tree() != pristine_ ? 1 : 0;
      if (blow.victim == Victim::Runner) runner.signal(blow.signal);
      if (blow.victim == Victim::Group) runner.signal_group(blow.signal);
      if (blow.victim == Victim::Everything) kill_everything_under(::getpid());
      runner.wait();
    }
    if (const std::string fault = inspect(blow); !fault.empty()) {
      throw Error(fmt::format("{}, {}, at {:.3f} of the run: {}", mode_, blow.name, moment, fault));
    }
  }

 private:
  [[nodiscard]] std::string inspect(const Blow& blow) const {
    if (!all_processes_end()) return "a process remains";
    if ((mode_ == "in-place" || mode_ == scan_mode) && blow.victim == Victim::Everything) {
      if (const Outcome recovery = project_.reproof({"recover"}); recovery.code() != 0) return recovery.text;
      if (!all_processes_end()) return "a process remains after recovery";
    }
    if (fs::exists(project_.root / ".git/reproof/journal")) return "the journal remains";
    for (const auto& [file, bytes] : tree()) {
      if (bytes != pristine_.at(file)) return file + " differs from the original";
    }
    return project_.sh("make -q") == 0 ? "" : "make has work to do";
  }

  /// The compiler is deterministic, so a stale object is one whose bytes differ.
  [[nodiscard]] Files tree() const {
    Files files;
    for (const char* file : {"a.c", "b.c", "t.c", "out/a.o", "out/b.o", "out/t.o", "out/t"}) {
      files[file] = try_read_file(project_.root / file).value_or("");
    }
    return files;
  }

  std::string mode_;
  Words arguments_;
  SampleProject project_{make_sources()};
  Files pristine_;
  Clock::duration whole_run_{};
};

void soak(size_t runs, unsigned long seed, const std::string& only_mode) {
  std::mt19937_64 random(seed);
  Words modes = isolation_modes();
  modes.emplace_back(scan_mode);
  if (!only_mode.empty()) modes = {only_mode};
  fmt::print("{:<10}{:<20}{:>6}{:>11}{:>16}\n", "mode", "ended by", "runs", "cut short", "mutant in tree");
  for (const std::string& mode : modes) {
    Soak soak(mode);
    std::array<Tally, blows.size()> tallies{};
    for (size_t i = 0; i < runs / modes.size(); ++i) {
      soak.strike(blows[i % blows.size()], std::uniform_real_distribution<>()(random),
                  tallies[i % blows.size()]);
    }
    for (size_t i = 0; i < blows.size(); ++i) {
      fmt::print("{:<10}{:<20}{:>6}{:>11}{:>16}\n", mode, blows[i].name, tallies[i].runs,
                 tallies[i].cut_short, tallies[i].mutant_in_tree);
    }
  }
  fmt::print("seed {}: no wrong byte, stale object or live process remained\n", seed);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (::prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) throw_errno("cannot adopt orphans");
    soak(argc > 1 ? std::stoul(argv[1]) : 1000, argc > 2 ? std::stoul(argv[2]) : 1, argc > 3 ? argv[3] : "");
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "crash_soak: %s\n", error.what());
    end_all_descendants();
    return 1;
  }
}
