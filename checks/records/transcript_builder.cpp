#include "checks/records/transcript_builder.hpp"

#include "checks/records/line_steps.hpp"
#include "checks/records/lines.hpp"
#include "checks/records/result_lines.hpp"

namespace reproof::output {
namespace {

constexpr size_t kMostNames = 200'000;
constexpr size_t kMostListed = 100;
constexpr size_t kMostPassed = 10'000;
constexpr size_t kMostInfraFailed = 2000;
constexpr size_t kMostLabelsPerName = 256;
constexpr size_t kMostRefusals = 1000;
constexpr size_t kMostShapes = 256;
constexpr size_t kLongestName = 1024;

std::string_view without_failure_prefix(std::string_view label) {
  std::string_view rest = label;
  if (const auto thrown = parse_thrown(label); thrown && thrown->origin) {
    rest = thrown->message;
  } else if (!eat_any(rest, {"[  FAILED  ] ", "--- FAIL: "})) {
    const auto marked = parse_marked(label);
    if (marked && marked->outcome == Outcome::Failed) rest = marked->text;
  }
  return rest.empty() ? label : rest;
}

/// Orders failures roughly by how likely they are to be the named check.
int kind_of(std::string_view text, const LabelledFailure& labelled) {
  const std::string_view rest = text.substr(labelled.label.end());
  const int ending = without_timing(text).size() <= labelled.label.end() ? 0 : opens_details(rest) ? 1 : 2;
  const int place = labelled.label.at == 0                                                       ? 0
                    : labelled.label.at < name_part(text.substr(0, labelled.label.end())).size() ? 1
                                                                                                 : 2;
  return (static_cast<int>(labelled.origin) * 3 + place) * 3 + ending;
}

void keep_shape(LabelEvidence& evidence, Hash shape) {
  if (evidence.shapes.size() < kMostShapes) {
    evidence.shapes.insert(shape);
  } else if (!evidence.shapes.contains(shape)) {
    evidence.shapes_overflowed = true;
  }
}

}  // namespace

std::string name_in_label(const std::string& label) {
  return std::string(without_failure_prefix(trim(clean_text(label))));
}

TranscriptBuilder::TranscriptBuilder(const std::vector<std::string>& labels)
    : labels_(parse_labels(labels)),
      finder_(finder_of(labels_)),
      failures_per_kind_(std::clamp<size_t>(4096 / (labels_.size() + 1), 2, 64)) {}

std::vector<TranscriptBuilder::Label> TranscriptBuilder::parse_labels(
    const std::vector<std::string>& labels) {
  std::vector<Label> parsed;
  for (const std::string& given : labels) {
    const std::string cleaned = clean_text(given);
    const std::string_view label = trim(cleaned);
    const std::string_view word = without_failure_prefix(label);
    if (!word.empty()) {
      parsed.push_back({.word = std::string(word), .given = given, .anchored = word != label});
    }
  }
  std::ranges::sort(parsed, {}, [](const Label& label) { return std::tie(label.word, label.given); });
  const auto repeats = std::ranges::unique(parsed, {}, &Label::given);
  parsed.erase(repeats.begin(), repeats.end());
  return parsed;
}

MultiStringFinder TranscriptBuilder::finder_of(const std::vector<Label>& labels) {
  std::vector<std::string> words;
  words.reserve(labels.size());
  for (const Label& label : labels) words.push_back(label.word);
  return MultiStringFinder(std::move(words));
}

template <class Visit>
void TranscriptBuilder::for_labels_of(size_t word, Visit visit) {
  for (Label& label : std::ranges::equal_range(labels_, finder_.words()[word], {}, &Label::word)) {
    visit(label);
  }
}

template <class Visit>
void TranscriptBuilder::for_labels_in(std::string_view text, Visit visit) {
  size_t hits = 0;
  finder_.find(text, [&](size_t word, size_t at) {
    const Span span{.at = at, .size = finder_.words()[word].size()};
    if (at > kLongestName || ++hits > kMostLabelsPerName || inside_file_name(text, span)) return;
    for_labels_of(word, [&](Label& label) {
      if (!label.anchored || at == 0 || contains(text, label.given)) visit(evidence_of(label), span);
    });
  });
}

LabelEvidence& TranscriptBuilder::evidence_of(Label& label) {
  if (label.evidence == nullptr) label.evidence = &transcript_.labels[label.given];
  return *label.evidence;
}

template <class Visit>
void TranscriptBuilder::for_labelled_failures(Visit visit) {
  for (auto& [label, evidence] : transcript_.labels) {
    for (auto& [kind, failures] : evidence.labelled_failures) visit(failures);
  }
}

LabelledFailure TranscriptBuilder::labelled_of(const Check& check, Span label) const {
  return {.label = label,
          .origin = check.origin,
          .cause = check.cause,
          .message = check.details.empty() ? check.excerpt : check.details,
          .framework = check.framework,
          .attempt = check.attempt,
          .may_be_forgiven = check.may_be_forgiven,
          .period = {.end = check.time != 0 ? check.time : time_},
          .places = check.places};
}

void TranscriptBuilder::add_refusal(RefusedCall call) {
  if (transcript_.refusals.size() < kMostRefusals) transcript_.refusals.push_back(std::move(call));
}

void TranscriptBuilder::withdraw(size_t attempt) {
  const auto is_of_it = [&](const auto& failure) { return failure.attempt == attempt; };
  for_labelled_failures([&](auto& failures) { std::erase_if(failures, is_of_it); });
  std::erase_if(transcript_.failed, is_of_it);
  std::erase_if(transcript_.infra_failed, [&](const auto& entry) { return is_of_it(entry.second); });
}

void TranscriptBuilder::blame(const std::string& name, InfraFailure cause) {
  transcript_.infra_failed.emplace(check_key(name), FailedCheck{.name = name, .cause = cause});
}

void TranscriptBuilder::forgive(const std::string& name) {
  for_labelled_failures([&](auto& failures) {
    std::erase_if(failures, [&](const LabelledFailure& other) { return other.text == name; });
  });
  std::erase_if(transcript_.failed, [&](const FailedCheck& other) { return other.name == name; });
  add_settled({.name = name, .outcome = Outcome::Skipped});
}

void TranscriptBuilder::confirm_failure(const std::string& name) {
  for_labelled_failures([&](auto& failures) {
    for (LabelledFailure& failure : failures) failure.may_be_forgiven &= failure.text != name;
  });
}

void TranscriptBuilder::doubt_phase(const std::string& name) {
  for_labelled_failures([&](auto& failures) {
    for (LabelledFailure& failure : failures) failure.has_unknown_phase |= failure.text == name;
  });
}

void TranscriptBuilder::note_listed_beside(const std::string& name) {
  for_labelled_failures([&](auto& failures) {
    for (LabelledFailure& failure : failures) failure.has_listing |= failure.text == name;
  });
}

void TranscriptBuilder::add_listed(std::string_view name) {
  for_labels_in(name, [&](LabelEvidence& evidence, Span label) {
    evidence.listed =
        std::min(evidence.listed.value_or(MatchQuality::Part), quality_in_qualified(name, label));
  });
}

void TranscriptBuilder::add_name(std::string_view name) {
  if (transcript_.names.size() < kMostNames) transcript_.names.insert(hash_of(name));
}

void TranscriptBuilder::add(const Check& check) {
  if (listener_) listener_(check);
  if (check.is_vague && transcript_.failures.contains(hash_of(counted_name(check.name, check.origin))))
    return;
  if (check.is_vague) add_infra_failure(check.cause);
  if (check.outcome == Outcome::Failed) {
    add_failure(check);
  } else {
    add_settled(check);
  }
  for (const std::string& message : check.messages) add_message(check, message);
}

void TranscriptBuilder::add_suite(std::string_view name, std::vector<Hash> failed_subtests) {
  if (transcript_.suites.size() < kMostInfraFailed) {
    transcript_.suites[check_key(name)] = std::move(failed_subtests);
  }
}

void TranscriptBuilder::add_settled(const Check& check) {
  const bool passed = check.outcome == Outcome::Passed;
  if (!passed) ++transcript_.skipped;
  if (passed) transcript_.names_known.set(check.framework);
  if (passed && transcript_.passed.size() < kMostPassed)
    transcript_.passed.push_back(shortened(without_timing(check.name), kLongestName));
  for_labels_in(check.name, [&](LabelEvidence& evidence, Span label) {
    const MatchQuality quality = check.origin == Origin::Framework ? quality_in_qualified(check.name, label)
                                                                   : quality_in_prose(check.name, label);
    Tally& tally = evidence.tallies.at(static_cast<size_t>(quality));
    ++(passed ? tally.passed : tally.skipped);
    if (quality == MatchQuality::Whole) transcript_.names.insert(hash_of(check.name.substr(0, label.size)));
  });
  if (transcript_.names.size() >= kMostNames) return;
  transcript_.names.insert(hash_of(check.name));
  transcript_.names.insert(hash_of(without_timing(check.name)));
  transcript_.names.insert(shape_of(without_timing(check.name)));
}

void TranscriptBuilder::add_failure(const Check& check) {
  const bool thrown = check.origin == Origin::Assertion || check.origin == Origin::Error;
  const std::string_view text = std::string_view(check.name).substr(0, 4 * kLongestName);
  bool has_label = false;
  for_labels_in(check.name, [&](LabelEvidence& evidence, Span label) {
    LabelledFailure labelled = labelled_of(check, label);
    labelled.shape = shape_of(text);
    if (thrown) keep_shape(evidence, labelled.shape);
    has_label = keep_labelled(evidence, check.name, std::move(labelled)) || has_label;
  });
  if (check.origin == Origin::Error) return;

  const std::string_view name = counted_name(check.name, check.origin);
  if (has_label || transcript_.failures.size() < kMostNames) {
    ++transcript_.failures[hash_of(name)];
    ++transcript_.failures[shape_of(name)];
  }
  if (check.cause != InfraFailure::None &&
      (has_label || transcript_.infra_failed.size() < kMostInfraFailed)) {
    const std::string_view kept = without_timing(check.name).substr(0, kLongestName);
    transcript_.infra_failed.emplace(
        check_key(check.name),
        FailedCheck{.name = std::string(kept), .cause = check.cause, .attempt = check.attempt});
  }
  list_failure(check);
}

void TranscriptBuilder::list_failure(const Check& check) {
  std::vector<FailedCheck>& failed = transcript_.failed;
  if (failed.size() >= kMostListed || ++listings_ > 10 * kMostListed) return;
  std::string name = shortened(without_timing(check.name), kLongestName);
  const auto earlier =
      std::ranges::find_if(failed, [&](auto& other) { return same_check(other.name, name); });
  if (earlier == failed.end()) {
    failed.push_back({.name = std::move(name),
                      .details = check.details,
                      .origin = check.origin,
                      .cause = check.cause,
                      .may_be_forgiven = check.may_be_forgiven,
                      .attempt = check.attempt,
                      .period = {.end = check.time != 0 ? check.time : time_}});
    return;
  }
  if (!check.may_be_forgiven) earlier->may_be_forgiven = false;
  if (earlier->details.empty()) earlier->details = check.details;
  if (earlier->name.size() < name.size()) earlier->name = std::move(name);
}

void TranscriptBuilder::add_message(const Check& check, std::string_view message) {
  for_labels_in(message, [&](LabelEvidence& evidence, Span label) {
    if (label.at != 0) return;
    const Hash shape = shape_of(message);
    keep_shape(evidence, shape);
    if (check.outcome != Outcome::Failed) return;
    LabelledFailure labelled = labelled_of(check, label);
    labelled.origin = Origin::Message;
    labelled.shape = shape;
    keep_labelled(evidence, message, std::move(labelled));
  });
}

void TranscriptBuilder::add_unknown(std::string_view line, size_t word, bool may_be_red, bool is_unquoted) {
  const Hash shape = shape_of(line);
  for_labels_of(word, [&](Label& label) {
    LabelEvidence& evidence = evidence_of(label);
    keep_shape(evidence, shape);
    if (label.anchored ? !(may_be_red || is_unquoted) || !contains(line, trim(label.given)) : !may_be_red)
      return;
    // One more than a baseline can know, so that a new shape is always among those kept.
    if (evidence.unknown_lines.size() <= kMostShapes) evidence.unknown_lines.insert(shape);
  });
}

bool TranscriptBuilder::keep_labelled(LabelEvidence& evidence, std::string_view text,
                                      LabelledFailure labelled) const {
  std::vector<LabelledFailure>& kept = evidence.labelled_failures[kind_of(text, labelled)];
  if (kept.size() >= 2 * failures_per_kind_) return false;
  // The second half is for new shapes only, which a numbered series of failures cannot fill.
  const bool crowded = kept.size() >= failures_per_kind_;
  if (crowded && std::ranges::find(kept, labelled.shape, &LabelledFailure::shape) != kept.end()) return false;
  labelled.text = text.substr(0, std::max(kLongestName, labelled.label.end() + 8));
  kept.push_back(std::move(labelled));
  return true;
}

}  // namespace reproof::output
