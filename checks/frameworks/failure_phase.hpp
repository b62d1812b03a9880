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
  /// The headings of the classes and namespaces around it.
  std::string scope;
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

  /// `place` is `file:line`, and `test` the failed test's id without its sections.
  Phases phases_at(const std::string& place, std::string_view test, const Inquiry& inquiry);

 private:
  struct Search {
    const Inquiry& inquiry;
    /// What only the failed test's heading holds, once its blanks are taken out.
    std::string test;
    std::set<std::string> helpers;
    /// Those of any fixture.
    std::vector<EnclosingFunction> hooks;
    /// The test's body reaches the line, or may.
    bool body = false;
  };

  void follow(std::string_view mention, Search& search);
  /// The test's fixture, and the names in its declaration and in theirs.
  std::set<std::string> classes_of(std::string_view test, const Search& search);
  /// Each as `file:line:text`.
  const std::string& mentions_of(const std::string& function);

  const TrialAccess& access_;
  std::map<std::string, std::string> sources_;
  std::map<std::string, std::string> mentions_;
};

}  // namespace reproof::output
