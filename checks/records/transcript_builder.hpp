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
  InfraFailure cause = InfraFailure::None;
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
  /// What stands for its message if it has no details.
  std::string excerpt;
  FrameworkNumber framework = 0;
  /// Of the CTest test that it is, or is a part of. 0 outside CTest.
  size_t attempt = 0;
  /// When its result was read, as in a Period.
  std::int64_t time = 0;
  /// The `file:line` of each failed assertion.
  std::vector<std::string> places;
};

/// The part of an `expectRed` that is looked for in names: cleaned, and without a failure prefix.
std::string name_in_label(const std::string& label);

/// Files what the formats find under the labels that it concerns, in bounded memory.
class TranscriptBuilder {
 public:
  explicit TranscriptBuilder(const std::vector<std::string>& labels);

  /// The labels without their failure prefixes.
  [[nodiscard]] const MultiStringFinder& finder() const { return finder_; }

  /// `listener` hears every check as it is added.
  void listen(std::function<void(const Check&)> listener) { listener_ = std::move(listener); }

  void add(const Check& check);
  void add_suite(std::string_view name, std::vector<Hash> failed_subtests);
  /// A line of no known form, which holds the word of that index in `finder`. For a label with a failure
  /// prefix, it is enough that it is no quotation.
  void add_unknown(std::string_view line, size_t word, bool may_be_red, bool is_unquoted = false);
  void add_infra_failure(InfraFailure infra_failure) {
    ++transcript_.infra_failures.at(static_cast<size_t>(infra_failure));
  }
  void add_reported(const ReportedTest& test) { output::add_reported(test, finder_, transcript_.reported); }
  void add_refusal(RefusedCall call);
  void add_build_error() { ++transcript_.build_errors; }
  void add_unnamed_skips(size_t count) { transcript_.skipped += count; }

  void await_causes() { transcript_.causes_come_last = true; }
  /// A framework's totals show a failure that it did not forgive.
  void confirm_failures() {
    for (FailedCheck& check : transcript_.failed) check.may_be_forgiven = false;
  }

  /// A framework's totals count failures that it allowed.
  void note_allowed_failures() { transcript_.has_allowed_failures = true; }

  /// The time at which the next lines were read.
  void set_time(std::int64_t time) { time_ = time; }
  [[nodiscard]] std::int64_t time() const { return time_; }

  [[nodiscard]] size_t new_attempt() { return ++attempts_; }
  /// The test is run again, so what failed in this attempt did not finally fail.
  void withdraw(size_t attempt);

  // What was learned of a failure afterwards, by its name.
  void blame(const std::string& name, InfraFailure cause);
  void forgive(const std::string& name);
  void confirm_failure(const std::string& name);
  void doubt_phase(const std::string& name);
  void note_listed_beside(const std::string& name);
  /// A test that exists, whatever became of it.
  void add_listed(std::string_view name);
  /// A test that did not fail.
  void add_name(std::string_view name);

  [[nodiscard]] const Transcript& so_far() const { return transcript_; }
  Transcript take() { return std::move(transcript_); }

 private:
  struct Label {
    std::string word;
    std::string given;
    /// It was given with a failure prefix, so it opens the name.
    bool anchored = false;
    LabelEvidence* evidence = nullptr;
  };

  static std::vector<Label> parse_labels(const std::vector<std::string>& labels);
  static MultiStringFinder finder_of(const std::vector<Label>& labels);

  template <class Visit>
  void for_labels_of(size_t word, Visit visit);
  template <class Visit>
  void for_labels_in(std::string_view text, Visit visit);
  LabelEvidence& evidence_of(Label& label);
  template <class Visit>
  void for_labelled_failures(Visit visit);
  [[nodiscard]] LabelledFailure labelled_of(const Check& check, Span label) const;

  void add_settled(const Check& check);
  void add_failure(const Check& check);
  void add_message(const Check& check, std::string_view message);
  void list_failure(const Check& check);
  bool keep_labelled(LabelEvidence& evidence, std::string_view text, LabelledFailure labelled) const;

  /// Sorted by word.
  std::vector<Label> labels_;
  MultiStringFinder finder_;
  size_t failures_per_kind_;
  size_t listings_ = 0;
  size_t attempts_ = 0;
  std::int64_t time_ = INT64_MAX;
  Transcript transcript_;
  std::function<void(const Check&)> listener_;
};

}  // namespace reproof::output
