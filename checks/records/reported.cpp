#include "checks/records/reported.hpp"

#include <map>

#include "checks/records/line_steps.hpp"

namespace reproof::output {
namespace {

constexpr size_t kMostReportedPasses = 10'000;
/// Of each cause, so that a flood of one cannot hide another.
constexpr std::ptrdiff_t kMostReportedFailures = 100;
constexpr std::ptrdiff_t kMostFailuresPerLabel = 8;
constexpr size_t kLongestId = 1024;
constexpr size_t kLongestReportedMessage = 240;

/// A test's id as one reporter or another writes it.
struct Spelling {
  std::string text;
  /// Where each component lies.
  std::vector<Span> components;
  size_t file_size = 0;
};

Spelling spelling_of(const ReportedTest& test, std::string_view separator) {
  Spelling id{.text = test.file, .file_size = test.file.size()};
  if (!test.file.empty()) id.components.push_back({.size = test.file.size()});
  for (const std::string& name : test.names) {
    if (!id.components.empty()) id.text += separator;
    id.components.push_back({.at = id.text.size(), .size = name.size()});
    id.text += name;
  }
  return id;
}

/// `Whole` ends with the test's own name, and `Component` with that of a group around it.
std::optional<MatchQuality> quality_in_id(const Spelling& id, Span label, std::string_view separator) {
  const bool opens_in_file =
      label.at > 0 && label.at < id.file_size && id.text[label.at - 1] == (separator == "." ? '.' : '/');
  const bool opens = opens_in_file || std::ranges::count(id.components, label.at, &Span::at) > 0;
  const bool has_parameters = separator == "::" && label.end() > id.components.back().at &&
                              id.text.find('[', id.components.back().at) == label.end();
  if (opens && (label.end() == id.text.size() || has_parameters)) return MatchQuality::Whole;
  if (opens && std::ranges::count(id.components, label.end(), &Span::end) > 0) return MatchQuality::Component;
  // A part of a file's name names no test.
  return label.end() > id.file_size ? std::optional(MatchQuality::Part) : std::nullopt;
}

/// By the index of the label.
std::map<size_t, MatchQuality> labels_of(const ReportedTest& test, const MultiStringFinder& labels) {
  std::map<size_t, MatchQuality> best;
  const auto look = [&](std::string_view separator) {
    const Spelling id = spelling_of(test, separator);
    labels.find(id.text, [&](size_t word, size_t at) {
      const auto quality = quality_in_id(id, {.at = at, .size = labels.words()[word].size()}, separator);
      if (!quality) return;
      MatchQuality& known = best.try_emplace(word, *quality).first->second;
      known = std::min(known, *quality);
    });
  };
  look(test.separator);
  // What Jest's console, Mocha's TAP and pytest's headings make of it.
  if (test.separator == " > ") std::ranges::for_each(Words{" › ", " "}, look);
  if (test.separator == "::") look(".");
  return best;
}

std::string on_one_line(std::string_view message) {
  std::string line;
  for (const std::string_view part : split_lines(message)) {
    if (!trim(part).empty()) line.append(line.empty() ? "" : " ").append(trim(part));
  }
  return shortened(line, kLongestReportedMessage);
}

void keep_failure(std::vector<ReportedFailure>& kept, const ReportedFailure& failure, std::ptrdiff_t most) {
  if (std::ranges::count(kept, failure.cause, &ReportedFailure::cause) < most) kept.push_back(failure);
}

/// An assertion's own words open a line of its message, or follow those of unittest's `assertEqual`.
void add_by_message(std::string_view message, const ReportedFailure& failure, const MultiStringFinder& labels,
                    ReportedRun& run) {
  labels.find(message, [&](size_t word, size_t at) {
    const std::string& label = labels.words()[word];
    const std::string_view rest = message.substr(at + label.size());
    if (at != 0 && !ends_with_any(message.substr(0, at), {" : ", "Failed: "})) return;
    if (rest.empty() || !is_word(rest.front()) || contains(label, " "))
      keep_failure(run.labels[label].by_message, failure, kMostFailuresPerLabel);
  });
}

}  // namespace

std::string id_of(const ReportedTest& test) { return spelling_of(test, test.separator).text; }

void add_reported(const ReportedTest& test, const MultiStringFinder& labels, ReportedRun& run) {
  const ReportedFailure failure{.id = shortened(spelling_of(test, test.separator).text, kLongestId),
                                .cause = test.cause,
                                .message = on_one_line(test.message),
                                .period = test.period,
                                .is_file = test.names.empty()};
  ++run.results;
  if (test.outcome == Outcome::Passed) ++run.passes;
  if (test.outcome == Outcome::Failed) {
    keep_failure(run.failed, failure, kMostReportedFailures);
    add_by_message(test.message, failure, labels, run);
  } else if (test.outcome == Outcome::Skipped) {
    ++run.skipped;
  } else if (run.passed.size() < kMostReportedPasses) {
    run.passed.push_back(failure.id);
    if (failure.is_file) run.passed_files.insert(failure.id);
  }

  for (const auto& [word, quality] : labels_of(test, labels)) {
    ReportedLabel& label = run.labels[labels.words()[word]];
    Tally& tally = label.tallies.at(static_cast<size_t>(quality));
    std::vector<ReportedFailure>& failures = label.failures.at(static_cast<size_t>(quality));
    if (test.outcome == Outcome::Failed) keep_failure(failures, failure, kMostFailuresPerLabel);
    if (test.outcome == Outcome::Skipped) ++tally.skipped;
    if (test.outcome != Outcome::Passed) continue;
    ++tally.passed;
    for (ReportedFailure& earlier : failures) earlier.passed_later |= earlier.id == failure.id;
  }
}

}  // namespace reproof::output
