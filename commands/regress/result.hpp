#pragma once
// What `regress` found.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checks/test_list.hpp"
#include "support/error.hpp"

namespace reproof::regress {

struct Totals {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t skipped = 0;

  [[nodiscard]] std::size_t total() const { return passed + failed + skipped; }
  bool operator==(const Totals&) const = default;
};

enum class ChangeKind { NewlyFailing, Removed, NewlySkipped, Added, Fixed, PreExisting };

struct TestChange {
  ChangeKind kind = ChangeKind::Added;
  std::string id;
  /// Of its failure on each side.
  std::string base_reason;
  std::string head_reason;
  /// The user's word on a removal or skip.
  std::string explanation;

  [[nodiscard]] bool blocks() const;
  [[nodiscard]] bool reason_changed() const {
    return kind == ChangeKind::PreExisting && base_reason != head_reason;
  }
};

struct Comparison {
  /// By kind, then in the suite's order.
  std::vector<TestChange> changes;
  std::vector<std::string> skipped_on_both;
  std::vector<std::string> unused_explanations;

  [[nodiscard]] std::size_t count(ChangeKind kind) const;
};

/// What the new test shows.
enum class Proof { Proven, PassesOnBoth, WrongRed, FailsAtHead, Inconclusive };

enum class RowResult { Passed, Failed, NotRun };

struct Judgement {
  RowResult result = RowResult::NotRun;
  std::string evidence;
};

struct Row {
  std::string kind;
  std::string command;
  std::string revision;
  bool required = true;
  Judgement judgement;
  std::string log;

  [[nodiscard]] bool blocks() const { return required && judgement.result != RowResult::Passed; }
};

struct RunRecord {
  /// "base", "base-with-tests" or "head".
  std::string name;
  /// Nothing if the suite did not run.
  std::optional<Totals> totals;
  std::string log;
};

struct Result {
  /// Full commit ids.
  std::string base;
  std::string head;
  std::vector<std::string> test_files;
  std::string expect_red;
  /// False if a signal or the deadline cut it.
  bool complete = true;
  Proof proof = Proof::Inconclusive;
  std::vector<RunRecord> runs;
  Comparison comparison;
  std::vector<Row> rows;
  /// Sentences.
  std::vector<std::string> untested;
  std::vector<std::string> notices;
};

inline constexpr std::array all_change_kinds = {ChangeKind::NewlyFailing, ChangeKind::Removed,
                                                ChangeKind::NewlySkipped, ChangeKind::Added,
                                                ChangeKind::Fixed,        ChangeKind::PreExisting};

std::string_view name_of(ChangeKind kind);
std::string_view name_of(Proof proof);
std::string_view name_of(RowResult result);

ExitCode exit_code(const Result& result);

}  // namespace reproof::regress
