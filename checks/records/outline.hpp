#pragma once

// The shape of a whole run: its test programs, the totals that they state, and how far it got. A failing
// suite may have stopped at a failure, and the tests that it never reached leave no record.

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace reproof::output {

struct Completeness {
  /// How the run shows that tests were left out, with the remedy. Empty if it does not.
  std::string stop;
  /// A framework that would have told of a stop reported its end, and no further command can have been due.
  bool shows_end = false;
};

class Outline {
 public:
  /// A program that begins before the last has ended shows that the last was cut short.
  void begin_program(std::string_view framework);
  void end_program(bool tells_of_stops);
  /// What follows is from another program, where the same name is another test.
  void next_program() { ++program; }

  void note_stop(std::string why);
  void note_stop_flag(std::string_view flag);
  [[nodiscard]] Completeness finish();

  /// The framework of a program that has begun and not ended.
  std::string_view running;
  std::size_t program = 0;
  /// What goes before the names of a program's tests, if the output names it.
  std::map<std::size_t, std::string> prefixes;
  /// The sum of the totals that the output states.
  std::size_t stated_total = 0;
  bool shows_end = false;
  /// A failure may have kept a later step of the command from running.
  bool has_steps = false;
  /// What other frameworks print now is a part of one test of a framework that wraps them.
  bool is_wrapped = false;
  /// The command's last step, in words.
  std::vector<std::string> last_step;

 private:
  std::string stop_;
};

/// 3 for "1 failed, 3 passed" and " passed".
std::size_t number_before(std::string_view line, std::string_view word);

/// The sum of the passed, failed, skipped and ignored tests that a line counts.
std::size_t sum_of_outcomes(std::string_view line);

}  // namespace reproof::output
