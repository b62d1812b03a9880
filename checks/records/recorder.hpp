#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "checks/records/transcript_builder.hpp"

namespace reproof::output {

/// Gathers the lines about one check, whether they come before or after its result, for the ledger.
class Recorder {
 public:
  explicit Recorder(Ledger& ledger, bool replayed = false) : ledger_(ledger), check_{.replayed = replayed} {}

  [[nodiscard]] Ledger& ledger() const { return ledger_; }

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
  void blame(Trouble trouble);
  void note_crash() { check_.crashed = true; }
  void note_forgivable() { check_.may_be_forgiven = true; }
  /// The open check failed, but was allowed to.
  void tolerate() { check_.outcome = Outcome::Skipped; }

  [[nodiscard]] Trouble cause() const { return check_.cause; }

  /// The cause of the latest failure that had one, or of the stream's end.
  [[nodiscard]] Trouble any_cause() const { return cause() != Trouble::None ? cause() : earlier_cause_; }

 private:
  Ledger& ledger_;
  Check check_;
  bool open_ = false;
  size_t failures_ = 0;

  Trouble earlier_cause_ = Trouble::None;
};

}  // namespace reproof::output
