#pragma once
// Every test of a run by name. Grading a cell keeps only what concerns its label, and a comparison needs all.

#include <memory>

#include "checks/transcript.hpp"
#include "checks/frameworks/completeness.hpp"
#include "commands/regress/result.hpp"

namespace reproof::regress {

/// One run of a test program, or of a package's tests.
struct TestProgram {
  std::size_t number = 0;
  /// What goes before the names of its tests, if the output names it.
  std::string prefix;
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
  TestProgram program;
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
  Completeness completeness;
  std::shared_ptr<const Transcript> transcript;
};

class TestListReader {
 public:
  /// `folder` is the checkout's path, which is taken out of names and reasons so that two checkouts compare.
  TestListReader(const std::string& expect_red, std::string folder);
  ~TestListReader();

  /// See `CourseReader::read_command`.
  void feed_command(std::string_view line);
  void feed(std::string_view chunk);
  /// The file's tests replace those of the console. Throws an Error if it is not JUnit XML.
  void feed_junit(std::string_view xml);
  TestList finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// How many tests a framework's closing line says there were. 0 for any other line.
std::size_t stated_total_in(std::string_view line);

/// Each test once, in order. Where a hand-written failure's name ends is learned from the names in `all`.
std::vector<TestResult> tests_of(const TestList& test_list, const std::vector<const TestList*>& all);

}  // namespace reproof::regress
