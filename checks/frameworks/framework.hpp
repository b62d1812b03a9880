#pragma once
// All that is known of a test framework is one file here, declared below and listed in framework.cpp.

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "checks/frameworks/inquiry.hpp"
#include "checks/frameworks/selection.hpp"
#include "checks/frameworks/test_programs.hpp"
#include "checks/records/line_steps.hpp"
#include "checks/records/outline.hpp"
#include "checks/records/recorder.hpp"
#include "checks/records/result_lines.hpp"

namespace pugi {
class xml_node;
}

namespace reproof::output {

struct Line {
  std::string_view text;
  /// Without blanks at either end.
  std::string_view body;
  size_t indent = 0;
  /// A later piece of an overlong line.
  bool continued = false;
  /// Shown only because a test failed, so the baseline cannot have had it.
  bool replayed = false;
};

enum class LineUse {
  None,
  /// The line is fully read.
  Taken,
  /// It is about a failure, and may give a timeout or a lack of memory as the cause.
  Report,
  /// It quotes source code.
  Source,
};

class Format {
 public:
  virtual ~Format() = default;

  /// Gets every line that no earlier format claimed.
  virtual LineUse read(const Line& line, CheckRecorder& out) = 0;
  virtual void finish(CheckRecorder& /*out*/) {}

  /// If an outline is wanted, gets every line once `read` has. `use` is what any format made of it.
  virtual void outline(std::string_view /*line*/, LineUse /*use*/, Outline& /*out*/) {}
  virtual void finish_outline(Outline& /*out*/) {}
  /// It gives the causes of failures only at the end of the run.
  [[nodiscard]] virtual bool explains_later() const { return false; }
};

/// A variable that has each of a framework's programs write a JUnit file into a folder.
struct ResultFiles {
  std::string_view variable;
  /// What comes before the folder in its value.
  std::string_view prefix;
  /// Gets each `<testcase>`, those of the newest file first, and whether the console showed no failure.
  void (*read)(const pugi::xml_node& test, bool is_console_silent, CheckRecorder& out);
};

struct Framework {
  std::unique_ptr<Format> (*make_format)();
  /// Null unless some of its tests can be run alone.
  const TestSelection* selection = nullptr;
  /// Whether this word of a command, which follows `earlier` in its step, makes it stop at a failure.
  bool (*is_stop_flag)(std::string_view word, std::span<const std::string> earlier) = nullptr;
  /// An environment variable that gives it flags.
  std::string_view flag_variable;
  /// Null if its console leaves nothing to ask.
  const Inquiry* inquiry = nullptr;
  const ResultFiles* results = nullptr;
  /// Null unless its command builds test programs, and runs them.
  const ProgramLauncher* launcher = nullptr;
};

template <class Reader>
std::unique_ptr<Format> make_format() {
  return std::make_unique<Reader>();
}

extern const Framework announced_framework, cargo_framework, catch2_framework, ctest_framework,
    doctest_framework, go_framework, googletest_framework, marked_framework, pugixml_framework,
    pytest_framework, thrown_framework, toolchain_framework, unittest_framework, unity_framework;

/// The first to claim a line has it. CTest is the very first, since it wraps the others.
std::span<const Framework* const> all_frameworks();

/// Notes what a shell line, and the environment that it inherits, show of how far its suite will get.
void outline_command(std::string_view line, Outline& out);

/// `f` in `-vf`.
bool has_short_flag(std::string_view word, char flag);

/// For a line that no format claimed.
LineUse read_unknown(const Line& line, CheckRecorder& out);

/// For the line of a failed result: a label such as `test_limit FAILED` is in the line but not in the name.
void read_quoted_result(const Line& line, TranscriptBuilder& builder);

/// Gives a file's bytes, in pieces, to its argument.
using ByteSource = std::function<void(const std::function<void(std::string_view)>&)>;

/// Throws an Error if it is not a JUnit results file.
void read_junit(const ByteSource& source, TranscriptBuilder& builder);

/// Calls `take` with each `<testcase>` as the file streams. It throws as `read_junit` does.
void for_each_test_case(const ByteSource& source, const std::function<void(const pugi::xml_node&)>& take);

void record_thrown(std::string_view body, const Thrown& thrown, CheckRecorder& out);

/// The line before the message of a Rust panic.
bool is_rust_panic(std::string_view body);

}  // namespace reproof::output
