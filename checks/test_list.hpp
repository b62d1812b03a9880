#pragma once
// Every test of a run by name. Grading a cell keeps only what concerns its label, and a comparison needs all.

#include <memory>

#include "checks/records/outline.hpp"
#include "checks/transcript.hpp"

namespace reproof {

enum class Status { Passed, Failed, Skipped };

struct TestResult {
  std::string id;
  /// As its framework gives it: the id without a package, a program or a number.
  std::string name;
  Status status = Status::Passed;
  /// What a failure said.
  std::string reason;
  /// Why a failure is no assertion's, such as "timed out". Empty if it is one.
  std::string non_assertion_cause;
  /// The expected assertion is in its name or among its failures.
  bool is_expected = false;
  /// Another test of this name, or a part of this one, passed.
  bool also_passed = false;
  /// It is shown only while the test that holds it fails, so its absence means nothing.
  bool is_inner = false;
};

/// One report of a test. A framework may report a test several times.
struct TestRecord {
  enum class Form {
    /// The id, and nothing else.
    Id,
    /// A hand-written line: the id, perhaps with details.
    Line,
    /// The message of an uncaught assertion.
    Thrown,
  };
  TestResult test;
  Form form = Form::Id;
  /// Which run of a test program it is from, and what goes before the names of that program's tests.
  std::size_t program = 0;
  std::string prefix;
};

struct TestList {
  std::vector<TestRecord> records;
  /// Skips that the framework counts but does not name.
  std::size_t unnamed_skips = 0;
  /// The sum of the totals that the output states.
  std::size_t stated_total = 0;
  /// It has more records than are kept.
  bool overflowed = false;
  std::size_t build_errors = 0;
  /// A line that tells of a missing tool or backend, and whether the shell itself wrote it.
  std::string lack;
  bool shell_found_no_program = false;
  std::string last_line;
  output::Completeness completeness;
  std::shared_ptr<const Transcript> transcript;
};

class TestListReader {
 public:
  /// `folder` is the checkout's path, which is taken out of names and reasons so that two checkouts compare.
  TestListReader(const std::string& expect_red, std::string folder);
  ~TestListReader();

  /// The shell line, which gives the suite its flags.
  void feed_command(std::string_view line);
  void feed(std::string_view chunk);
  /// The file's tests replace those of the console. Throws an Error if it is not JUnit XML.
  void feed_junit(std::string_view xml);
  /// The plug-ins' results replace what the console said of the same tests. Files are named from `root`.
  void feed_plugin_results(std::string_view lines, std::string_view root);
  TestList finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Each test once, in order. Where a hand-written failure's name ends is learned from the names in `all`.
std::vector<TestResult> tests_of(const TestList& test_list, const std::vector<const TestList*>& all);

}  // namespace reproof
