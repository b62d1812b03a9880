#pragma once
// The C++ frameworks give the line of a failed assertion, but not whether a hook or the test's body ran it.
// The source says what that line lies in, and who calls that.

#include <map>
#include <set>

#include "checks/frameworks/inquiry.hpp"

namespace reproof::output {

struct EnclosingFunction {
  /// `SetUp` for `void Store::SetUp() override`.
  std::string name;
  std::string heading;
};

/// The functions whose braces enclose this 1-based line of C++, outermost first.
std::vector<EnclosingFunction> functions_around(std::string_view source, std::size_t line);

/// What of a test can reach a line.
struct Phases {
  bool set_up = false;
  bool body = false;
  bool tear_down = false;
};

class PhaseFinder {
 public:
  explicit PhaseFinder(const TrialAccess& access) : access_(access) {}

  /// `place` is `file:line`, and `test` a text that only the failed test's heading is likely to hold.
  Phases phases_at(const std::string& place, std::string_view test, const Inquiry& inquiry);

 private:
  struct Search {
    std::string_view test;
    const Inquiry& inquiry;
    std::set<std::string> helpers;
    Phases phases;
    bool test_has_fixture = true;
  };

  void follow(std::string_view place, Search& search);
  /// Each as `file:line:text`.
  const std::string& mentions_of(const std::string& function);

  const TrialAccess& access_;
  std::map<std::string, std::string> sources_;
  std::map<std::string, std::string> mentions_;
};

}  // namespace reproof::output
