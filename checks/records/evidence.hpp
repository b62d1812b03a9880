#pragma once
// What is kept of a run's output. A TranscriptBuilder writes it, and the files beside summary.cpp judge it.

#include <array>
#include <bitset>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "checks/records/infra_failure.hpp"
#include "checks/records/names.hpp"
#include "checks/records/outcome.hpp"
#include "checks/records/reported.hpp"

namespace reproof {
namespace output {

/// A framework's place in `all_frameworks`, from 1. 0 is none.
using FrameworkNumber = std::uint8_t;

/// Where a text came from, which says how far it can be trusted to name a check.
enum class Origin {
  /// A framework's name for a test, and nothing else.
  Framework,
  /// What follows `ok` or `FAIL`: a name, perhaps with details.
  Marked,
  /// The same behind a prefix or under another failure, where it may be a quotation.
  Embedded,
  /// The message of an uncaught assertion.
  Assertion,
  /// The message of another uncaught error.
  Error,
  /// An assertion's message in the details of a check.
  Message,
};

/// A failure whose text holds a label.
struct LabelledFailure {
  std::string text;
  Span label;
  Origin origin = Origin::Marked;
  InfraFailure cause = InfraFailure::None;
  Hash shape = 0;
  /// What it said.
  std::string message;
  // As in a Check.
  FrameworkNumber framework = 0;
  size_t attempt = 0;
  bool may_be_forgiven = false;
  Period period;
  std::vector<std::string> places;
  /// Its program was asked for the names of all its tests.
  bool has_listing = false;
  /// Both its body and a hook call the function that failed.
  bool has_unknown_phase = false;
};

struct LabelEvidence {
  /// By MatchQuality.
  std::array<Tally, 3> tallies;
  /// The best fit among the names that a framework listed when asked.
  std::optional<MatchQuality> listed;
  /// Each kind has its own bound, so that a flood of one kind cannot crowd out a better one.
  std::map<int, std::vector<LabelledFailure>> labelled_failures;
  /// The shapes of the lines and messages that hold the label.
  std::unordered_set<Hash> shapes;
  bool shapes_overflowed = false;
  /// The shapes of those lines of no known form that could report a failure.
  std::unordered_set<Hash> unknown_lines;
};

struct FailedCheck {
  std::string name;
  std::string details;
  Origin origin = Origin::Marked;
  InfraFailure cause = InfraFailure::None;
  /// The framework has yet to say whether it fails the run.
  bool may_be_forgiven = false;
  size_t attempt = 0;
  Period period;
};

/// A wait or a count that the relay refused.
struct RefusedCall {
  std::string rule;
  /// As in a Period. 0 if it is not known.
  std::int64_t time = 0;
};

/// The name that a failure is counted under.
inline std::string_view counted_name(std::string_view text, Origin origin) {
  return origin == Origin::Framework ? text : name_part(text);
}

/// The same for every report of one check.
inline Hash check_key(std::string_view text) { return hash_of(last_component(without_timing(text))); }

}  // namespace output

struct Transcript {
  /// By the label as it was given. Only labels that occurred are here.
  std::unordered_map<std::string, output::LabelEvidence> labels;
  /// The names of checks that passed or were skipped. They show where a failure's name ends.
  std::unordered_set<output::Hash> names;
  /// How often each name, and each shape of a name, failed.
  std::unordered_map<output::Hash, size_t> failures;
  /// The earliest of each.
  std::vector<std::string> passed;
  std::vector<output::FailedCheck> failed;
  /// Failures that had a cause, by their `check_key`. A framework may report a test several
  /// times and give the cause once.
  std::unordered_multimap<output::Hash, output::FailedCheck> infra_failed;
  /// The failed subtests of each failed suite, all by their `check_key`.
  std::unordered_map<output::Hash, std::vector<output::Hash>> suites;
  /// Reports, by InfraFailure.
  std::array<size_t, static_cast<size_t>(InfraFailure::Hook) + 1> infra_failures{};
  /// Until its end, the output does not say whether a failure was a timeout or a lack of memory.
  bool causes_come_last = false;
  size_t build_errors = 0;
  size_t skipped = 0;
  size_t marks = 0;
  std::vector<std::string> markers_seen;
  /// By FrameworkNumber: it named tests that passed.
  std::bitset<32> names_known;
  /// A framework's totals count failures that it allowed, and do not say which.
  bool has_allowed_failures = false;
  output::ReportedRun reported;
  std::vector<output::RefusedCall> refusals;
};

inline bool may_be_allowed(const Transcript& run, const output::LabelledFailure& failure) {
  return run.has_allowed_failures && failure.may_be_forgiven;
}

}  // namespace reproof
