#pragma once
// A format is one file here, declared below and listed in parser.cpp.

#include <memory>
#include <optional>
#include <string_view>

#include "checks/records/recorder.hpp"
#include "checks/records/line_steps.hpp"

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
  /// It gives the causes of failures only at the end of the run.
  [[nodiscard]] virtual bool explains_later() const { return false; }
};

std::unique_ptr<Format> announced_format();
std::unique_ptr<Format> cargo_format();
std::unique_ptr<Format> catch2_format();
std::unique_ptr<Format> ctest_format();
std::unique_ptr<Format> doctest_format();
std::unique_ptr<Format> go_format();
std::unique_ptr<Format> googletest_format();
std::unique_ptr<Format> marked_format();
std::unique_ptr<Format> pytest_format();
std::unique_ptr<Format> thrown_format();
std::unique_ptr<Format> toolchain_format();
std::unique_ptr<Format> unittest_format();
std::unique_ptr<Format> unity_format();

/// For a line that no format claimed.
LineUse read_unknown(const Line& line, CheckRecorder& out);

/// For the line of a failed result: a label such as `test_limit FAILED` is in the line but not in the name.
void read_quoted_result(const Line& line, TranscriptBuilder& builder);

/// Throws an Error if `xml` is not a JUnit results file.
void read_junit(std::string_view xml, TranscriptBuilder& builder);

struct Marked {
  Outcome outcome = Outcome::Passed;
  std::string_view text;
};

/// A quick first test for `parse_marked`.
inline bool may_open_result(std::string_view text) {
  if (text.size() < 2) return false;
  const char c = text.front();
  if (c >= 'a' && c <= 'z') return opens(text, "ok") || opens(text, "not ") || opens(text, "skip");
  return c == '[' || (c >= 'F' && c <= 'X') || (c & 0xC0) == 0xC0;
}

/// A line that opens with `ok`, `FAIL`, a tick, a cross or the like.
std::optional<Marked> parse_marked(std::string_view body);

struct Thrown {
  /// Nothing for an error that the language raises itself, such as a TypeError.
  std::optional<Origin> origin;
  std::string_view message;
};

/// A line such as `AssertionError: message`.
std::optional<Thrown> parse_thrown(std::string_view body);
void record_thrown(std::string_view body, const Thrown& thrown, CheckRecorder& out);

/// The line before the message of a Rust panic.
bool is_rust_panic(std::string_view body);

}  // namespace reproof::output
