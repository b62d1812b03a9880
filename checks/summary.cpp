#include "checks/summary.hpp"

#include "checks/records/evidence.hpp"
#include "checks/records/line_steps.hpp"
#include "checks/records/lines.hpp"
#include "checks/records/load_errors.hpp"

namespace reproof {
namespace {

using namespace output;

const LabelEvidence& evidence_of(const Transcript& transcript, const std::string& label) {
  static const LabelEvidence none;
  const auto found = transcript.labels.find(label);
  return found == transcript.labels.end() ? none : found->second;
}

size_t failures_of(const Transcript& transcript, Hash key) {
  const auto found = transcript.failures.find(key);
  return found == transcript.failures.end() ? 0 : found->second;
}

/// False if the same check failed as often before. Its name may hold a number that varies.
bool is_new_failure(const Transcript& before, const Transcript& run, std::string_view text, Origin origin) {
  const std::string_view name = counted_name(text, origin);
  const auto grew = [&](Hash key) {
    return failures_of(before, key) == 0 || failures_of(run, key) > failures_of(before, key);
  };
  return grew(hash_of(name)) && (grew(shape_of(name)) || before.names.contains(hash_of(name)));
}

/// A runner names a file whose tests did not all report. Only a plain script, which passes by that name too,
/// is a check.
bool is_only_a_file(const Transcript& baseline, std::string_view text) {
  return names_a_script(text) && !baseline.names.empty() &&
         !baseline.names.contains(hash_of(without_timing(text)));
}

/// A suite fails for the reason of its subtests, unless one of them really failed.
InfraFailure inherited_cause(const Transcript& run, std::string_view text) {
  const auto suite = run.suites.find(check_key(text));
  if (suite == run.suites.end() ||
      !std::ranges::all_of(suite->second, [&](Hash subtest) { return run.infra_failed.contains(subtest); })) {
    return InfraFailure::None;
  }
  return run.infra_failed.find(suite->second.front())->second.cause;
}

InfraFailure cause_of(const Transcript& run, std::string_view text, InfraFailure own) {
  if (own != InfraFailure::None) return own;
  const std::string_view name = without_timing(text);
  const auto [first, last] = run.infra_failed.equal_range(check_key(text));
  const auto same =
      std::find_if(first, last, [&](auto& entry) { return same_check(entry.second.name, name); });
  return same == last ? inherited_cause(run, text) : same->second.cause;
}

NamedCheck named_for(InfraFailure cause) {
  switch (cause) {
    case InfraFailure::Timeout:
      return NamedCheck::TimedOut;
    case InfraFailure::Memory:
      return NamedCheck::OutOfMemory;
    case InfraFailure::NotStarted:
      return NamedCheck::NotStarted;
    case InfraFailure::None:
      break;
  }
  return NamedCheck::Red;
}

std::optional<MatchQuality> best_tallied_quality(const LabelEvidence& evidence) {
  for (const MatchQuality quality : {MatchQuality::Whole, MatchQuality::Component, MatchQuality::Part}) {
    const Tally& tally = evidence.tallies.at(static_cast<size_t>(quality));
    if (tally.passed + tally.skipped > 0) return quality;
  }
  return std::nullopt;
}

/// Finds the check that a label names, and says what became of it.
class NamedCheckMatcher {
 public:
  /// `known` supplies the names of checks. What is red in `before` is not news.
  NamedCheckMatcher(const Transcript& known, const Transcript& before, const Transcript& run,
                    const std::string& label)
      : known_(known),
        before_(before),
        run_(run),
        then_(evidence_of(before, label)),
        now_(evidence_of(run, label)),
        recorded_(best_tallied_quality(evidence_of(known, label)).has_value()),
        quality_(std::min(best_tallied_quality(then_).value_or(MatchQuality::Part),
                          best_tallied_quality(now_).value_or(MatchQuality::Part))) {
    for (const LabelEvidence* evidence : {&then_, &now_}) {
      for (const auto& [kind, labelled_failures] : evidence->labelled_failures) {
        for (const LabelledFailure& labelled : labelled_failures) weigh(labelled, evidence == &now_);
      }
    }
  }

  /// What records and thrown assertions show.
  [[nodiscard]] NamedCheck verdict() const {
    std::optional<NamedCheck> infra_failed;
    for (const Failure& failure : failures_) {
      if (failure.quality > quality_ || (!failure.certain && passed_as_before())) continue;
      if (failure.cause == InfraFailure::None) return NamedCheck::Red;
      infra_failed = named_for(failure.cause);
    }
    if (infra_failed) return *infra_failed;
    if (tally(now_).skipped > tally(then_).skipped && (tally(now_).passed == 0 || is_short_of_passes())) {
      return NamedCheck::Skipped;
    }
    if (tally(now_).passed > 0) return NamedCheck::Passed;
    if (tally(then_).passed > 0) return NamedCheck::Vanished;
    return tally(now_).skipped > 0 ? NamedCheck::Skipped : NamedCheck::Unseen;
  }

  /// The last resort, for a check that has no record in either run.
  [[nodiscard]] bool has_new_unknown_line() const {
    if (recorded_ || failed_before_ || run_.build_errors > before_.build_errors) return false;
    return std::ranges::any_of(now_.unknown_lines, [&](Hash shape) { return is_new_shape(shape); });
  }

 private:
  struct Failure {
    MatchQuality quality = MatchQuality::Part;
    /// A record under the check's own name. Anything less yields to a pass of that check in the same run.
    bool certain = false;
    InfraFailure cause = InfraFailure::None;
  };

  [[nodiscard]] const Tally& tally(const LabelEvidence& evidence) const {
    return evidence.tallies.at(static_cast<size_t>(quality_));
  }
  [[nodiscard]] bool is_short_of_passes() const { return tally(now_).passed < tally(then_).passed; }
  [[nodiscard]] bool passed_as_before() const { return tally(now_).passed > 0 && !is_short_of_passes(); }
  [[nodiscard]] bool is_new_shape(Hash shape) const {
    return !then_.shapes_overflowed && !then_.shapes.contains(shape);
  }

  /// The longest known name that opens the text: the check that a hand-written failure is about.
  [[nodiscard]] std::string_view owner_of(std::string_view text) const {
    for (size_t end = text.size(); end > 0; --end) {
      const std::string_view rest = text.substr(end);
      const bool at_boundary = opens_details(rest) || starts_with_any(rest, {" ", ", ", ":"});
      if (at_boundary && known_.names.contains(hash_of(text.substr(0, end)))) return text.substr(0, end);
    }
    return {};
  }

  /// Nothing if the label is only in the details, or the error is about something else.
  [[nodiscard]] std::optional<Failure> identify(const LabelledFailure& labelled) const {
    const std::string_view text = labelled.text;
    const Span label = labelled.label;
    if (labelled.origin == Origin::Framework) {
      return Failure{.quality = quality_in_qualified(text, label), .certain = true};
    }
    const std::string_view rest = text.substr(label.end());
    const bool marked = labelled.origin == Origin::Marked || labelled.origin == Origin::Embedded;
    if (labelled.origin == Origin::Message && recorded_) return std::nullopt;
    const std::string_view owner = owner_of(text);
    const bool certain = labelled.origin == Origin::Marked;

    if (owner.size() >= label.end()) {
      if (labelled.origin == Origin::Error && !opens_details(text.substr(owner.size()))) return std::nullopt;
      return Failure{.quality = quality_in_prose(owner, label),
                     .certain = certain && owner.size() >= without_timing(text).size()};
    }
    if (label.at == 0 && opens_details(rest)) {
      return Failure{.quality = MatchQuality::Whole,
                     .certain = certain && label.end() >= without_timing(text).size()};
    }
    if (!marked) return opens_unknown_name(labelled) ? std::optional(Failure{}) : std::nullopt;
    if (!owner.empty()) return label.at < owner.size() ? std::optional(Failure{}) : std::nullopt;
    // Without a known name, `group: name` is told from `name: details` only by the label filling the rest.
    const bool fills_a_segment = text.substr(0, label.at).ends_with(": ") && opens_details(rest);
    if (label.at < name_part(text).size() || (fills_a_segment && !recorded_)) return Failure{};
    // A name that holds a varying number is known only by its shape.
    return known_.names.contains(shape_of(without_timing(text))) ? std::optional(Failure{}) : std::nullopt;
  }

  /// For a thrown message that opens with no known name: is the label the start of one?
  [[nodiscard]] bool opens_unknown_name(const LabelledFailure& labelled) const {
    if (labelled.label.at != 0) return false;
    const std::string_view label = std::string_view(labelled.text).substr(0, labelled.label.size);
    const bool plain_word = std::ranges::all_of(label, [](char c) { return c >= 'a' && c <= 'z'; });
    if (labelled.origin == Origin::Error && (recorded_ || plain_word)) return false;
    return contains(label, " ") || is_blank(labelled.text[label.size()]);
  }

  void weigh(const LabelledFailure& labelled, bool in_run) {
    std::optional<Failure> failure = identify(labelled);
    if (!failure) return;
    const bool is_record = labelled.origin == Origin::Framework || labelled.origin == Origin::Marked ||
                           labelled.origin == Origin::Embedded;
    if (failure->certain) quality_ = std::min(quality_, failure->quality);
    if (!in_run) {
      failed_before_ = failed_before_ || is_record;
      return;
    }
    // A green baseline may log an error, so only a comparison can make one count.
    if (&known_ == &run_ && &before_ != &run_ && labelled.origin == Origin::Error) return;
    if (is_record ? !is_new_failure(before_, run_, labelled.text, labelled.origin)
                  : !is_new_shape(labelled.shape)) {
      return;
    }
    failure->cause = cause_of(run_, labelled.text, labelled.cause);
    const bool is_baseline = &known_ == &run_;
    if (failure->cause == InfraFailure::None && is_record && !is_baseline &&
        is_only_a_file(known_, labelled.text))
      return;
    failures_.push_back(*failure);
  }

  const Transcript& known_;
  const Transcript& before_;
  const Transcript& run_;
  const LabelEvidence& then_;
  const LabelEvidence& now_;
  /// The baseline has a pass or a skip under this label.
  bool recorded_;
  bool failed_before_ = false;
  MatchQuality quality_;
  std::vector<Failure> failures_;
};

InfraFailure new_infra_failure(const Transcript& before, const Transcript& run) {
  for (const InfraFailure infra_failure :
       {InfraFailure::Memory, InfraFailure::Timeout, InfraFailure::NotStarted}) {
    const auto index = static_cast<size_t>(infra_failure);
    if (run.infra_failures.at(index) > before.infra_failures.at(index)) return infra_failure;
  }
  return InfraFailure::None;
}

std::string described(const FailedCheck& check) {
  return check.details.empty() ? check.name : check.name + ": " + check.details;
}

bool is_red(const Transcript& baseline, const Transcript& run, const FailedCheck& check) {
  return cause_of(run, check.name, check.cause) == InfraFailure::None &&
         is_new_failure(baseline, run, check.name, check.origin);
}

bool is_own_record(const Transcript& baseline, const FailedCheck& check) {
  return (check.origin == Origin::Framework || check.origin == Origin::Marked) &&
         !is_only_a_file(baseline, check.name);
}

CheckSummary summary(const Transcript& before, const Transcript& run, const std::string& completion_marker) {
  const std::string marker = clean_text(completion_marker);
  return {.infra_failure = new_infra_failure(before, run),
          .marks = run.marks,
          .completed = marker.empty() || std::ranges::binary_search(run.markers_seen, marker),
          .skipped_checks = run.skipped};
}

}  // namespace

CheckSummary read_run(const Transcript& baseline, const Transcript& run, const std::string& label,
                      const std::string& completion_marker) {
  CheckSummary reading = summary(baseline, run, completion_marker);
  const NamedCheckMatcher matcher(baseline, baseline, run, label);
  reading.named = matcher.verdict();
  if (reading.named == NamedCheck::Unseen && reading.infra_failure == InfraFailure::None &&
      matcher.has_new_unknown_line()) {
    reading.named = NamedCheck::Red;
  }
  for (const FailedCheck& check : run.failed) {
    if (!is_red(baseline, run, check)) continue;
    reading.red_checks.push_back(described(check));
    if (reading.first_red_name.empty() && is_own_record(baseline, check))
      reading.first_red_name = counted_name(check.name, check.origin);
  }
  return reading;
}

bool shows_failed_check(const Transcript& baseline, const Transcript& partial) {
  return !partial.causes_come_last && std::ranges::any_of(partial.failed, [&](const FailedCheck& check) {
    return !check.may_be_forgiven && is_own_record(baseline, check) && is_red(baseline, partial, check);
  });
}

CheckSummary read_baseline(const Transcript& baseline, const std::string& label,
                           const std::string& completion_marker) {
  static const Transcript nothing;
  CheckSummary reading = summary(nothing, baseline, completion_marker);
  reading.named = NamedCheckMatcher(baseline, nothing, baseline, label).verdict();
  for (const FailedCheck& check : baseline.failed) reading.red_checks.push_back(described(check));
  return reading;
}

std::vector<std::string> passed_checks(const Transcript& transcript) {
  std::unordered_set<std::string_view> seen;
  std::vector<std::string> names;
  for (const std::string& name : transcript.passed) {
    if (seen.insert(name).second) names.push_back(name);
  }
  return names;
}

}  // namespace reproof
