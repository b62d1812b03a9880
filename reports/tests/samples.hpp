#pragma once
// Reports for the tests of every format.

#include <map>
#include <string>

#include "reports/result.hpp"

namespace reproof::testing {

/// Text that would steer a terminal, a CI log or a markup parser.
inline std::string hostile() {
  using namespace std::string_literals;
  return "\0\xFF\x1b[2J\xE2\x80\xAE\xE2\x80\xAC\xEF\xBF\xBF]]>&\"|`<b>x</b>` ``` [a](http://a.test) %0A,"
         "##[error]x ##vso[x] ##teamcity[x] [[ATTACHMENT|/x]]\r::error::a\n::error::b\n\xC2\xA0::error::c\n```\n# d\n</details><b>"s;
}

/// A cell with every field set. Each text holds `text`.
inline CellResult sample_cell(Verdict verdict, const std::string& id, const std::string& text = "") {
  return {.id = id,
          .fixture = "a.mutations.json" + text,
          .name = "cell " + id + text,
          .file = "src/a b.c" + text,
          .line = 2,
          .edits = {{"src/a b.c" + text, "n > 1", "n > 9" + text, true}},
          .diff = "-n > 1\n+n > 9" + text,
          .expect_red = "limit" + text,
          .build = "make" + text,
          .command = "make check" + text,
          .note = "a note" + text,
          .verdict = verdict,
          .why = "the reason" + text,
          .marks = 3,
          .baseline_marks = 4,
          .red_checks = {"group: limit: got 3" + text},
          .runs = 2,
          .kills = 1,
          .control = "k" + text,
          .wire = {{"nats", "stall" + text, "upstream", "HPUB", "leases" + text, 1, 2}},
          .duration = std::chrono::milliseconds(1500),
          .log = ".reproof/logs/1.log" + text,
          .rerun = "reproof run" + text,
          .place = Place{{2, 5}, {2, 10}, "n > 9" + text}};
}

/// It passes.
inline Report sample_report(const std::string& text = "") {
  return {.revision = "0123" + text,
          .uncommitted = "4567",
          .isolation = "overlay" + text,
          .jobs = 2,
          .duration = std::chrono::milliseconds(2500),
          .notices = {"a notice" + text},
          .fixtures = {{"a.mutations.json" + text, "a guard" + text, "a purpose" + text}},
          .baselines = {{.build = "make" + text,
                         .command = "make check" + text,
                         .marks = 4,
                         .checks = {"small" + text, "group: limit"}}},
          .cells = {sample_cell(Verdict::Killed, "k", text)},
          .sources = {{"src/a b.c" + text, "int n;\nif (n > 1) return;\n" + text}}};
}

/// One report for each way that a run can end, by a name that opens with "fails" or "passes".
inline std::map<std::string, Report> sample_endings(const std::string& text = "") {
  std::map<std::string, Report> all;
  const auto with = [&](const std::string& name, Verdict second) -> Report& {
    Report& report = all[name] = sample_report(text);
    report.cells.push_back(sample_cell(second, "x", text));
    return report;
  };
  const auto scan = [&](const std::string& name, Verdict second, const ScanRecord& record) -> Report& {
    Report& report = with(name, second);
    report.scan = record;
    report.scan->skipped = {{"in a macro" + text, 2}};
    report.scan->skipped_places = {{"src/a b.c" + text, 7, "in a macro" + text},
                                   {"b.c", {}, "in a macro" + text}};
    for (CellResult& cell : report.cells) {
      cell.origin = {"negate" + text, "n > 1", "n > 9" + text, "f" + text, "limit" + text, true};
      cell.origin->guard = {2, "n > 1" + text};
    }
    return report;
  };
  const GateRecord gate{.base = "b" + text, .head = "h" + text};

  with("passes", Verdict::Killed);
  with("passes with an expected survivor", Verdict::Survived).cells[1].expected = Verdict::Survived;
  with("passes as a shard", Verdict::Killed).shard = {.index = 1, .count = 3};
  scan("passes by its score", Verdict::Survived, {.min_score = 50});
  Report& accepting = scan("passes with an accepted survivor", Verdict::Survived,
                           {.stale_acceptances = {{{"g" + text, "gone.c" + text, "g" + text, "negate" + text,
                                                    "n" + text, "old" + text},
                                                   "it is gone" + text}},
                            .tests = {"limit" + text, "small" + text}});
  accepting.cells[0].origin->killing_tests = {"limit" + text};
  accepting.cells[1].origin->accepted = "harmless" + text;
  std::vector<CellResult>& with_timeout = scan("passes with a timeout", Verdict::Inconclusive, {}).cells;
  with_timeout[1].reason = Reason::Timeout;
  for (const char* id : {"k1", "k2", "k3"}) with_timeout.emplace_back(with_timeout.front()).id = id;
  scan("passes as a list", Verdict::NotRun, {.only_listed = true}).cells[0].verdict = Verdict::NotRun;
  all["passes with no cell"].gate = gate;
  Report& inherited = with("passes with an inherited finding", Verdict::Survived);
  inherited.gate = gate;
  inherited.gate->proof_changes = {
      {"removed" + text, "b.mutations.json" + text, "D3" + text, "it is gone" + text}};
  inherited.cells[1].attribution = Attribution::Inherited;
  inherited.cells[1].at_base = "SURVIVED there too" + text;

  for (const Verdict verdict : all_verdicts) {
    if (verdict != Verdict::Killed && verdict != Verdict::Ignored)
      with("fails with " + std::string(name_of(verdict)), verdict);
  }
  for (const EarlyEnd cut : {EarlyEnd::Deadline, EarlyEnd::Signal, EarlyEnd::TreeMoved, EarlyEnd::TreeUnsafe})
    with("fails by " + std::string(name_of(cut)), Verdict::Killed).cut = cut;
  with("fails with an unexpected kill", Verdict::Killed).cells[1].expected = Verdict::Survived;
  scan("fails by its score", Verdict::Survived, {.min_score = 51});
  all["fails with no mutant"].scan.emplace();
  CellResult& dead = with("fails with a dead anchor", Verdict::Error).cells[1];
  dead.file = "gone.c" + text;
  dead.line.reset();
  dead.place.reset();
  Report& red = with("fails with a red baseline", Verdict::NotRun);
  red.cells[1].reason = Reason::RedBaseline;
  red.baselines[0].failure = "exit 7" + text;
  red.baselines[0].red_checks = {"small" + text};
  Report& faulty = with("fails with a gate's fault", Verdict::Killed);
  faulty.gate = gate;
  faulty.gate->faults = {"c.mutations.json is malformed" + text};
  Report& caused = with("fails with a new finding", Verdict::Survived);
  caused.gate = gate;
  caused.cells[1].attribution = Attribution::New;
  return all;
}

inline Report ending(const std::string& name) { return sample_endings().at(name); }

}  // namespace reproof::testing
