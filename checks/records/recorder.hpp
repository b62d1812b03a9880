#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "checks/records/transcript_builder.hpp"

namespace reproof::output {

/// Gathers the lines about one check, whether they come before or after its result.
class CheckRecorder {
 public:
  explicit CheckRecorder(TranscriptBuilder& builder, bool replayed = false, size_t attempt = 0)
      : builder_(builder), check_{.replayed = replayed, .attempt = attempt} {}

  [[nodiscard]] TranscriptBuilder& builder() const { return builder_; }

  /// Gives a result to what was gathered since the last check, and stays open for details.
  void open(std::string_view name, Outcome outcome, Origin origin = Origin::Framework);
  /// The same for a result that no details follow.
  void record(std::string_view name, Outcome outcome, Origin origin = Origin::Framework);
  void close();
  /// Closes, and forgets whatever belongs to no check.
  void reset();
  [[nodiscard]] bool is_open() const { return open_; }
  /// How many failed results were given so far.
  [[nodiscard]] size_t failures() const { return failures_; }

  /// Text to show with a failure. It is never evidence.
  void detail(std::string_view text);
  /// What an assertion said. A label may name it.
  void message(std::string_view text);
  /// What to show if it gets no details.
  void excerpt(std::string_view text);
  /// Where an assertion failed, as `file:line`.
  void place(std::string_view file_and_line);
  void set_attempt(size_t attempt) { check_.attempt = attempt; }
  /// Whose format is reading the line.
  void set_reader(FrameworkNumber framework) { reader_ = framework; }
  void blame(InfraFailure infra_failure);
  void note_crash() { check_.crashed = true; }
  void note_forgivable() { check_.may_be_forgiven = true; }
  /// The open check failed, but was allowed to.
  void tolerate() { check_.outcome = Outcome::Skipped; }

  [[nodiscard]] InfraFailure cause() const { return check_.cause; }

  /// The cause of the latest failure that had one, or of the stream's end.
  [[nodiscard]] InfraFailure any_cause() const {
    return cause() != InfraFailure::None ? cause() : earlier_cause_;
  }

  /// The first failure, with its details.
  [[nodiscard]] const std::string& first_failure() const { return first_failure_; }

 private:
  TranscriptBuilder& builder_;
  Check check_;
  bool open_ = false;
  size_t failures_ = 0;
  FrameworkNumber reader_ = 0;
  std::string first_failure_;
  InfraFailure earlier_cause_ = InfraFailure::None;
};

}  // namespace reproof::output
