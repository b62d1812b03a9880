#pragma once
// Runs a switched mutant in the built test programs that can see it, in place of the suite's command.

#include "checks/frameworks/test_programs.hpp"
#include "runner/schedule/group_probes.hpp"

namespace reproof {

class ProgramRuns {
 public:
  /// It leaves every run to the command.
  ProgramRuns() = default;

  /// Runs the recorder's line and then each program, with no mutant. Adds groups for the slow programs.
  ProgramRuns(const ProgramRecorder& recorder, std::size_t slots, const ProbeLine& probe_line, unsigned jobs,
              Progress& progress, std::vector<TestGroup>& groups);

  /// Does as `run_tests(how)`, which has the slot's mutant on, and `time_limit` unless it is given more.
  [[nodiscard]] TrialRecord run(std::size_t slot, const TestRun& how, const RunTests& run_tests,
                                const StatedLimits& stated, Milliseconds time_limit) const;

  /// Runs all the programs, for a run with no mutant. Empty if that takes the command.
  [[nodiscard]] std::string control_line() const;

 private:
  struct Program {
    std::string line;
    Milliseconds duration{0};
    Milliseconds cpu{0};
    /// By slot: the mutant gives another value than the original.
    std::vector<bool> sees;
    bool is_green = false;
    /// Of any other, only the command can say which check failed.
    bool names_checks = false;
    /// It may read what a mutant has left in the program before it.
    bool is_in_order = false;
  };

  /// What to run, each as one line. Nothing if only the command will do.
  [[nodiscard]] std::vector<Program> steps_for(std::size_t slot) const;

  std::vector<Program> programs_;
  bool keeps_order_ = false;
  /// The programs are all that the command runs.
  bool is_complete_ = false;
};

}  // namespace reproof
