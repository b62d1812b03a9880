// The named check among the lines that a suite printed.

#include "checks/check_match.hpp"
#include "checks/records/line_steps.hpp"
#include "checks/records/load_errors.hpp"

namespace reproof::output {
namespace {

const LabelEvidence& evidence_of(const Transcript& transcript, const std::string& label) {
  static const LabelEvidence none;
  const auto found = transcript.labels.find(label);
  return found == transcript.labels.end() ? none : found->second;
}

size_t failures_of(const Transcript& transcript, Hash key) {
  const auto found = transcript.failures.find(key);
  return found == transcript.failures.end() ? 0 : found->second;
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
    quality_ = std::min(quality_, now_.listed.value_or(MatchQuality::Part));
    for (const LabelEvidence* evidence : {&then_, &now_}) {
      for (const auto& [kind, labelled_failures] : evidence->labelled_failures) {
        for (const LabelledFailure& labelled : labelled_failures) weigh(labelled, evidence == &now_);
      }
    }
  }

  /// What records and thrown assertions show.
  [[nodiscard]] CheckMatch match() const {
    CheckMatch match{.named = named_by_tallies(tally(then_), tally(now_)),
                     .lost_a_pass = is_short_of_passes()};
    if (best_tallied_quality(then_) || best_tallied_quality(now_)) match.quality = quality_;
    for (const Failure& failure : failures_) {
      if (failure.quality > quality_ || (!failure.certain && passed_as_before()) || passed_on_retry(failure))
        continue;
      const NamedCheck named = is_in_doubt(failure) ? NamedCheck::Unclear : named_for(failure.cause);
      // One failure may be reported several times, and only once with its message.
      if (match.named == NamedCheck::Red && (named != NamedCheck::Red || !match.message.empty())) continue;
      match.named = named;
      match.message = message_of(*failure.record);
      if (failure.certain) match.quality = quality_;
    }
    return match;
  }

  /// The last resort, for a check that has no record in either run.
  [[nodiscard]] bool has_new_unknown_line() const {
    if (recorded_ || failed_before_ || run_.build_errors > before_.build_errors ||
        !std::ranges::equal(run_.infra_failures, before_.infra_failures, std::less_equal{}) ||
        has_new_refusal(before_, run_, {}))
      return false;
    return std::ranges::any_of(now_.unknown_lines, [&](Hash shape) { return is_new_shape(shape); });
  }

 private:
  struct Failure {
    MatchQuality quality = MatchQuality::Part;
    /// A record under the check's own name. Anything less yields to a pass of that check in the same run.
    bool certain = false;
    InfraFailure cause = InfraFailure::None;
    const LabelledFailure* record = nullptr;
  };

  /// The command ran the test again. Where each assertion has a record, the count of passes says nothing.
  [[nodiscard]] bool passed_on_retry(const Failure& failure) const {
    const LabelledFailure& record = *failure.record;
    return record.origin == Origin::Framework && !record.may_be_forgiven && tally(then_).passed > 0 &&
           passed_as_before() && run_.names.contains(hash_of(record.text));
  }

  /// A test that passed in silence may have the label as its whole name.
  [[nodiscard]] bool is_in_doubt(const Failure& failure) const {
    const LabelledFailure& record = *failure.record;
    if (failure.cause != InfraFailure::None) return false;
    return may_be_allowed(run_, record) || record.has_unknown_phase ||
           (record.origin == Origin::Framework && record.framework != 0 &&
            failure.quality == MatchQuality::Part && !recorded_ && !record.has_listing &&
            !(known_.names_known | run_.names_known).test(record.framework));
  }

  /// A hand-written line holds its own details, and a thrown message is all details.
  [[nodiscard]] std::string message_of(const LabelledFailure& record) const {
    if (record.origin == Origin::Framework || record.origin == Origin::Message) return record.message;
    const std::string_view text = without_timing(record.text);
    const std::string_view owner = owner_of(text);
    size_t end = std::max(owner.size(), record.label.end());
    if (owner.size() < end)
      while (end < text.size() && !opens_details(text.substr(end))) ++end;
    std::string_view details = trim(text.substr(std::min(end, text.size())));
    eat_any(details, {":", "; ", ", ", "- ", "— "});
    return std::string(trim(std::string(details) + " " + record.message));
  }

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
    failure->record = &labelled;
    failure->cause = console_cause(
        before_, run_, {.name = labelled.text, .cause = labelled.cause, .period = labelled.period});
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

}  // namespace

bool is_new_failure(const Transcript& before, const Transcript& run, std::string_view text, Origin origin) {
  const std::string_view name = counted_name(text, origin);
  const auto grew = [&](Hash key) {
    return failures_of(before, key) == 0 || failures_of(run, key) > failures_of(before, key);
  };
  return grew(hash_of(name)) && (grew(shape_of(name)) || before.names.contains(hash_of(name)));
}

bool is_only_a_file(const Transcript& baseline, std::string_view text) {
  return names_a_script(text) && !baseline.names.empty() &&
         !baseline.names.contains(hash_of(without_timing(text)));
}

InfraFailure console_cause(const Transcript& before, const Transcript& run, const FailedCheck& check) {
  const InfraFailure cause = cause_of(run, check.name, check.cause);
  return cause == InfraFailure::None && has_new_refusal(before, run, check.period) ? InfraFailure::Refused
                                                                                   : cause;
}

CheckMatch match_on_console(const Transcript& known, const Transcript& before, const Transcript& run,
                            const std::string& label) {
  const NamedCheckMatcher matcher(known, before, run, label);
  CheckMatch match = matcher.match();
  if (match.named == NamedCheck::Unseen && &known != &run && matcher.has_new_unknown_line())
    match.named = NamedCheck::Red;
  return match;
}

}  // namespace reproof::output
