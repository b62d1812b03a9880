#pragma once

#include <functional>
#include <iosfwd>
#include <set>
#include <string>
#include <string_view>

#include "smoke/expect.hpp"

namespace reproof::smoke {

/// What CTest's SKIP_RETURN_CODE, and Automake, take as "not run".
inline constexpr int exit_not_run = 77;

/// Prints `  ok   NAME` or `  FAIL NAME: details` for each check. A failure never stops the checks after it.
class Checks {
 public:
  explicit Checks(std::string smoke_name);
  Checks(std::string smoke_name, std::ostream& out);

  /// Both return whether the check passed. A name is one line and is used once.
  bool check(const std::string& name, bool holds, std::string_view details = "it does not hold");
  bool check(const std::string& name, const Expect& expect);

  /// Runs `body`. An exception fails the smoke as "scenario aborted", never under a check's name: trouble
  /// with a server must not look like a caught mutant.
  void scenario(std::string_view title, const std::function<void()>& body);

  /// Prints "NAME finished: 3 passed, 1 failed" and returns the exit code. A smoke without checks fails.
  [[nodiscard]] int finish();

 private:
  void fail(std::string_view name, std::string_view details);

  std::string smoke_name_;
  std::ostream& out_;
  std::set<std::string> names_;
  int passed_ = 0;
  int failed_ = 0;
};

}  // namespace reproof::smoke
