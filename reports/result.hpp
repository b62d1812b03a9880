#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "relay/recording/timeline.hpp"
#include "reports/verdict.hpp"
#include "support/error.hpp"

namespace reproof {

/// A tally of frames that is steady at baseline and differs under the mutant.
struct WireChange {
  std::string proxy;
  std::string rule;
  std::string direction;
  std::string verb;
  std::string subject;
  std::uint64_t baseline = 0;
  std::uint64_t mutant = 0;
  bool operator==(const WireChange&) const = default;
};

struct EditRecord {
  std::string file;
  std::string find;
  std::string replace;
  bool allow_multiple = false;
};

/// What a guard's text suggests that it is for, where that makes a survivor less of a worry.
enum class GuardPurpose { Unknown, Allocation, FastPath };

/// The condition that a generated mutant is part of. Outside any, the mutant's own expression.
struct GuardRecord {
  std::size_t line = 1;
  std::string condition;
  GuardPurpose purpose = GuardPurpose::Unknown;
};

/// What a scan adds to a cell.
struct OriginRecord {
  std::string operator_name;
  std::string original;
  std::string replacement;
  std::string function;
  /// The name of the earliest red check, as `expectRed` would give it. Empty if the output names none.
  std::string killing_check;
  /// It was graded on schemata, with no build of its own.
  bool switched = false;
  std::optional<GuardRecord> guard;
  /// The reason, which may be empty, if the project has accepted this finding.
  std::optional<std::string> accepted;
  /// Every test that kills it, if the scan tried them all.
  std::vector<std::string> killing_tests;
};

/// 1-based. Columns count UTF-16 units, and a line ends at LF.
struct Position {
  std::size_t line = 1;
  std::size_t column = 1;
  bool operator==(const Position&) const = default;
};

/// What a mutant replaces in its cell's file: a generated one's expression, or the first anchor.
struct Place {
  Position start;
  /// Exclusive.
  Position end;
  std::string replacement;
};

/// Whether the change under a gate caused a finding.
enum class Attribution { New, Inherited, Unmeasured };

/// A JSON value that a report only carries.
struct JsonText {
  std::string text;

  [[nodiscard]] bool empty() const { return text.empty(); }
};

struct CellResult {
  std::string id;
  std::string fixture;
  std::string name;
  std::string file;
  /// Nothing if the anchor was not found.
  std::optional<std::size_t> line;
  std::vector<EditRecord> edits;
  std::string diff;
  std::string expect_red;
  std::string build;
  std::string command;
  std::string note;
  Verdict expected = Verdict::Killed;

  Verdict verdict = Verdict::NotRun;
  Reason reason = Reason::None;
  /// The reason as a sentence.
  std::string why;
  /// Nothing if the suite did not run.
  std::optional<std::size_t> marks;
  std::optional<std::size_t> baseline_marks;
  /// Earliest first.
  std::vector<std::string> red_checks;
  std::size_t runs = 0;
  std::size_t kills = 0;
  /// The id of the killed cell that shows this one's code runs.
  std::string control;
  std::vector<WireChange> wire;
  std::chrono::milliseconds duration{0};
  std::string log;
  /// The shell line that runs this cell alone.
  std::string rerun;
  std::optional<OriginRecord> origin;
  /// For a finding under a gate.
  std::optional<Attribution> attribution;
  /// What base showed, as a sentence.
  std::string at_base;
  /// Nothing if the anchor was not found.
  std::optional<Place> place;
  /// Empty if no relay ran, or the report has no room for more frames.
  Timeline timeline;
  /// If a search found an order in which the suite fails: its schedule file, and its readable steps.
  JsonText schedule;
  std::vector<std::string> steps;
};

struct BaselineResult {
  std::string build;
  std::string command;
  /// Empty if it is green.
  std::string failure;
  std::vector<std::string> red_checks;
  std::size_t marks = 0;
  std::chrono::milliseconds duration{0};
  std::string log;
  /// The checks that passed, in order.
  std::vector<std::string> checks;
  /// For a red baseline under a gate.
  std::optional<Attribution> attribution;
  Timeline timeline;
};

struct FixtureRecord {
  std::string path;
  std::string guard;
  std::string why;
};

struct SkippedPlace {
  std::string file;
  /// Nothing for a whole file.
  std::optional<std::size_t> line;
  std::string reason;
};

/// An entry of the project's accepted findings.
struct Acceptance {
  std::string id;
  std::string file;
  std::string function;
  std::string operator_name;
  std::string original;
  std::string reason;
};

struct StaleAcceptance {
  Acceptance entry;
  /// Why it no longer applies, as a sentence.
  std::string why;
};

struct ScanRecord {
  std::string strategy;
  bool only_listed = false;
  /// Only changed lines were scanned, so it is no fault if they have no mutant.
  bool only_changes = false;
  std::optional<double> min_score;
  /// How many places are not mutated, by reason.
  std::map<std::string, std::size_t> skipped;
  /// The milliseconds spent in "parse", "build", "probe" and "mutants".
  std::map<std::string, std::size_t> phase_ms;
  /// The places that `skipped` counts, in order of file and line.
  std::vector<SkippedPlace> skipped_places;
  std::vector<StaleAcceptance> stale_acceptances;
  /// The suite's tests, if each mutant met every test that it could affect.
  std::vector<std::string> tests;
};

/// What a change did to a cell itself.
struct ProofChange {
  /// One word, such as "removed", "relabelled" or "loosened".
  std::string kind;
  std::string fixture;
  std::string name;
  /// As a sentence.
  std::string detail;
};

struct GateRecord {
  /// Full commit ids.
  std::string base;
  std::string head;
  std::vector<ProofChange> proof_changes;
  /// What fails the gate apart from its cells, such as a malformed fixture. Each is a sentence.
  std::vector<std::string> faults;
};

struct ShardRecord {
  /// 0-based.
  std::size_t index = 0;
  std::size_t count = 1;
  /// How many cells all shards have together.
  std::size_t total = 0;
  /// Where each of this shard's cells stands among those of all shards, by id.
  std::map<std::string, std::size_t> places;
  // Digests that the shards of one run share: of the cells that were selected, of the shard that each went
  // to, of the commands and options that bear on verdicts, and of the files that no commit vouches for.
  std::string selection;
  std::string assignment;
  std::string settings;
  std::string work;
};

/// Why a run did not grade all of its cells.
enum class EarlyEnd { None, Deadline, Signal, TreeMoved, TreeUnsafe };

struct Report {
  std::optional<std::string> revision;
  std::optional<std::string> uncommitted;
  /// The commit whose suite files ran, if they were not today's.
  std::optional<std::string> suite_revision;
  std::string isolation;
  unsigned jobs = 1;
  EarlyEnd cut = EarlyEnd::None;
  std::chrono::milliseconds duration{0};
  std::vector<std::string> notices;
  std::vector<FixtureRecord> fixtures;
  std::vector<BaselineResult> baselines;
  std::vector<CellResult> cells;
  /// The text of each mutated file, by its name.
  std::map<std::string, std::string> sources;
  std::optional<ScanRecord> scan;
  std::optional<GateRecord> gate;
  std::optional<ShardRecord> shard;
  /// The project's root from the top of its repository, as in "services/api". Empty if they are the same.
  std::string subfolder;
  /// How many cells `--only` or `--sample` left out of the whole run.
  std::optional<std::size_t> unselected;
};

/// "new", "inherited", "unmeasured".
std::string_view name_of(Attribution attribution);
/// "deadline", "tree-moved"; empty for `None`.
std::string_view name_of(EarlyEnd cut);
/// "allocation", "fast-path"; empty for `Unknown`.
std::string_view name_of(GuardPurpose purpose);

/// A generated mutant that no test noticed, whether it is accepted or not.
bool is_unnoticed(const CellResult& cell);
bool is_accepted(const CellResult& cell);
bool is_finding(const CellResult& cell);
bool is_complete(const Report& report);
std::size_t count(const Report& report, Verdict verdict);

/// How many cells the score covers: the KILLED, SURVIVED and UNREACHED.
std::size_t scored_cells(const Report& report);
/// The share of those that is KILLED, from 0 to 100. Nothing if there is none.
std::optional<double> score(const Report& report);
/// The score leaves out more than a fifth of the cells that are not suppressed. That fails a scan.
bool leaves_too_many_ungraded(const Report& report);

ExitCode exit_code(const Report& report);

/// "during `stall`: HPUB $KV.leases.a, 1 → 2".
std::string describe(const WireChange& change);

}  // namespace reproof
