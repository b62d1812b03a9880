#pragma once

#include <functional>
#include <string>
#include <vector>

#include "checks/records/evidence.hpp"
#include "checks/records/multi_string_finder.hpp"

namespace reproof::output {

/// One result, as a format reports it.
struct Check {
  std::string name;
  Outcome outcome = Outcome::Failed;
  Origin origin = Origin::Framework;
  Trouble cause = Trouble::None;
  std::string details;
  /// Messages of its assertions that open with a label.
  std::vector<std::string> messages;
  /// The framework says that it ended by a signal or an error, not by an assertion.
  bool crashed = false;
  /// It is part of a test's output that is shown only because that test failed.
  bool replayed = false;
  /// The framework prints a failure that it allows like any other.
  bool may_be_forgiven = false;
  /// It says less than the console would, so an earlier report of this failure stands in its place.
  bool is_vague = false;
};

/// Files what the formats find under the labels that it concerns, in bounded memory.
class Ledger {
 public:
  explicit Ledger(const std::vector<std::string>& labels);

  /// The labels without their failure prefixes.
  [[nodiscard]] const Needles& needles() const { return needles_; }

  /// `listener` hears every check as it is added.
  void listen(std::function<void(const Check&)> listener) { listener_ = std::move(listener); }

  void add(const Check& check);
  void add_suite(std::string_view name, std::vector<Hash> failed_subtests);
  /// A line of no known form, which holds needle number `needle`.
  void add_unknown(std::string_view line, size_t needle, bool may_be_red);
  void add_trouble(Trouble trouble) { ++transcript_.troubles.at(static_cast<size_t>(trouble)); }
  void add_build_error() { ++transcript_.build_errors; }
  void add_unnamed_skips(size_t count) { transcript_.skipped += count; }

  void await_causes() { transcript_.causes_come_last = true; }
  /// A framework's totals show a failure that it did not forgive.
  void confirm_failures() {
    for (FailedCheck& check : transcript_.failed) check.may_be_forgiven = false;
  }

  [[nodiscard]] const Transcript& so_far() const { return transcript_; }
  Transcript take() { return std::move(transcript_); }

 private:
  struct Label {
    std::string needle;
    std::string given;
    /// It was given with a failure prefix, so it opens the name.
    bool anchored = false;
    LabelEvidence* evidence = nullptr;
  };

  static std::vector<Label> parse_labels(const std::vector<std::string>& labels);
  static Needles needles_of(const std::vector<Label>& labels);

  template <class Visit>
  void for_labels_of(size_t needle, Visit visit);
  template <class Visit>
  void for_labels_in(std::string_view text, Visit visit);
  LabelEvidence& evidence_of(Label& label);

  void add_settled(const Check& check);
  void add_failure(const Check& check);
  void add_message(const Check& check, std::string_view message);
  void list_failure(const Check& check);
  bool keep_suspect(LabelEvidence& evidence, std::string_view text, Suspect suspect) const;

  /// Sorted by needle.
  std::vector<Label> labels_;
  Needles needles_;
  size_t suspects_per_kind_;
  size_t listings_ = 0;
  Transcript transcript_;
  std::function<void(const Check&)> listener_;
};

}  // namespace reproof::output
