#pragma once
// What a suite's command and output show of how far it got. A failing suite may have stopped at a failure,
// and the tests that it never reached leave no record.

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace reproof::regress {

struct Completeness {
  /// How it shows that tests were left out, with the remedy. Empty if it does not.
  std::string stop;
  /// A framework that would have told of a stop reported its end, and no further command can have been due.
  bool shows_end = false;
};

class CompletenessReader {
 public:
  /// The shell line, or any other text that gives the suite its flags.
  void read_command(std::string_view line);
  /// A line of output, with its indent.
  void read(std::string_view line);
  Completeness finish();

  /// CTest is running, so what other frameworks print is a part of one of its tests.
  [[nodiscard]] bool is_within_ctest() const { return ctest_is_running_; }

 private:
  void read_ctest(std::string_view line);
  void end_ctest();
  void read_go(std::string_view line);
  void read_cargo(std::string_view line);
  void read_others(std::string_view line);
  void begin_program(std::string_view framework);
  void end_program(bool shows_end);
  void note_stop(std::string why);

  Completeness completeness_;
  /// The framework of a program that has begun and not ended.
  std::string_view running_;
  bool ctest_is_running_ = false;
  std::set<std::uint64_t> ctest_results_;
  std::uint64_t ctest_total_ = 0;
  bool go_package_reported_failure_ = false;
  bool cargo_gave_up_ = false;
  bool has_steps_ = false;
  /// A flag that would stop Catch2, but means something else to other programs.
  std::string catch2_flag_;
};

bool opens_googletest_program(std::string_view line);
bool opens_pytest_session(std::string_view line);
bool is_catch2_total(std::string_view line);

/// The package, for the line with which `go test` closes one.
std::optional<std::string_view> closed_go_package(std::string_view line);

}  // namespace reproof::regress
