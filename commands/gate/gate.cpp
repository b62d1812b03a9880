#include "commands/gate/gate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/gate/attribution.hpp"
#include "commands/gate/change.hpp"
#include "commands/gate/copy_check.hpp"
#include "commands/gate/dropped_proofs.hpp"
#include "commands/gate/load_watch.hpp"
#include "commands/gate/revision_run.hpp"
#include "commands/gate/selection.hpp"
#include "mutator/fixture/suite_files.hpp"
#include "project/files/listing.hpp"
#include "runner/plan/sharding.hpp"
#include "runner/workspace/recovery.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

template <class Baselines>
auto* baseline_of(Baselines& baselines, const CellResult& cell, bool must_be_red) {
  const auto found = std::ranges::find_if(baselines, [&](const BaselineResult& baseline) {
    return baseline.build == cell.build && baseline.command == cell.command &&
           (!must_be_red || !baseline.failure.empty());
  });
  return found == baselines.end() ? nullptr : &*found;
}

bool needs_attribution(const CellResult& cell) {
  return is_finding(cell) && cell.reason != Reason::TreeMoved &&
         (cell.verdict != Verdict::NotRun || cell.reason == Reason::RedBaseline);
}

void record(CellResult& cell, AttributedFinding finding) {
  cell.attribution = finding.attribution;
  cell.at_base = std::move(finding.at_base);
}

/// Larger files are data or bundles, whose words name nothing.
std::string small_text(const fs::path& file) {
  constexpr std::uintmax_t largest = 1 << 20;
  std::error_code unreadable;
  if (!fs::is_regular_file(file, unreadable) || fs::file_size(file, unreadable) > largest) return "";
  std::string text = try_read_file(file).value_or("");
  return text.find('\0') == std::string::npos ? text : "";
}

class Gate {
 public:
  Gate(const Project& project, const GateOptions& options, Progress& progress)
      : repository_(project), options_(options), progress_(progress) {
    head_ = repository_.resolve(options.head.value_or("HEAD"), "--head");
    const Notify notify = [&](const std::string& message) { progress.notice(message); };
    // A mutant that a killed run left must not count as part of the change.
    TreeLock lock(project, notify);
    recover_dead_run(project, lock, notify);

    const bool is_here = is_head_the_work_tree();
    if (options.base)
      change_ = read_change(repository_, *options.base, is_here ? std::nullopt : std::optional(head_));
    for (const auto& [file, effect] : {std::pair("reproof.json", "holds for the gate once it is merged"),
                                       std::pair("reproof-accepted.json", "bears on what a scan passes")}) {
      if (change_.files.contains(file) || change_.files.contains(real_name_in(project.root, file)))
        progress_.notice(fmt::format("the change edits {}, which {}; review it", file, effect));
    }
    if (!is_here) head_checkout_.emplace(repository_, head_);
    sides_ = read_fixture_sides(repository_, head_project().root, change_, options.defaults);
    if (sides_.head.empty() && sides_.base.empty() && sides_.faults.empty()) {
      throw Error("there is no *.mutations.json or mutations/*.json below " +
                  printable(project.root.string()) + "; give the project's root with --root");
    }
    if (!sides_.dropped.empty()) {
      const std::string messages = repository_.git({"log", "--format=%B", change_.base + ".." + head_, "--"});
      reinstated_ = reinstate(sides_.dropped, retired_in(messages), sides_.head, sides_.proof_changes);
    }
    select();
  }

  [[nodiscard]] GateShards list_shards(std::size_t count) const {
    PlanOptions whole = options_.run.plan;
    whole.shard.reset();
    return {nonempty_shards(make_plan(head_project().root, selected_, whole), count, whole.timings),
            sides_.faults};
  }

  Report run() {
    const auto started = std::chrono::steady_clock::now();
    Report report = grade_head();
    report.gate = GateRecord{change_.base, head_, sides_.proof_changes, sides_.faults};
    attribute(report);
    for (CellResult& cell : report.cells) {
      if (!reinstated_.contains(cell.id)) continue;
      cell.rerun = fmt::format("reproof gate --base {} --only {}", abbreviated(change_.base), cell.id);
      if (is_finding(cell) && cell.attribution != Attribution::Inherited)
        cell.why += advice_on_dropped(cell.name);
    }
    report.notices = progress_.notices();
    report.duration = std::chrono::duration_cast<Milliseconds>(std::chrono::steady_clock::now() - started);
    return report;
  }

 private:
  using BaseCells = std::vector<std::pair<CellResult*, BaseCell>>;

  [[nodiscard]] const Project& project() const { return repository_.project(); }
  [[nodiscard]] const Project& head_project() const {
    return head_checkout_ ? head_checkout_->project() : project();
  }

  /// A commit that is asked for by name must not pass on the strength of edits that it lacks.
  bool is_head_the_work_tree() {
    if (options_.head.value_or("HEAD") == "HEAD") return true;
    if (head_ != repository_.resolve("HEAD", "--head")) return false;
    const auto is_tracked = [](const auto& file) { return file.second; };
    if (std::ranges::none_of(repository_.uncommitted_files(), is_tracked)) return true;
    progress_.notice("the work tree has uncommitted edits, so --head is graded in a clean checkout");
    return false;
  }

  void select() {
    const fs::path& root = head_project().root;
    const HeadFiles files{.list = [&] { return list_files(head_project(), NestedCheckouts::Entered); },
                          .text_of = [&](const std::string& file) { return small_text(root / file); },
                          .real_name = [&](const std::string& file) { return real_name_in(root, file); }};
    std::set<std::string> touched;
    if (!options_.all) touched = touched_fixtures(sides_.head, change_.files, files);
    for (Fixture& fixture : sides_.head) {
      if (fixture.setup.empty()) fixture.setup = options_.setup;
      if (!options_.all && !touched.contains(fixture.path)) continue;
      selected_.push_back(fixture);
      for (const std::string& entry : dead_suite_entries(root, fixture.suite))
        progress_.notice(fmt::format("{}: \"suite\" names {}, which does not exist", fixture.path, entry));
    }
  }

  Report grade_head() {
    const auto load = [&] { return selected_; };
    if (selected_.empty() && !options_.run.plan.only.empty())
      throw Error("--only: the change touches no fixture, so there is no cell to choose; add --all");
    if (selected_.empty()) return list_fixtures(head_project(), load, options_.run, progress_);
    options_.run.note_outside_build = [this](const fs::path& folder) { head_builds_.push_back(folder); };
    if (!head_checkout_) return run_fixtures(project(), load, options_.run, progress_);

    // Shards must agree on their record, so it is made before setup and the checkout's own paths come in.
    Report unrun = list_fixtures(head_project(), load, options_.run, progress_);
    if (unrun.cells.empty()) return unrun;
    RevisionResult head =
        run_revision(project(), *head_checkout_,
                     {.side = "head", .fixtures = selected_, .options = options_.run}, progress_);
    head.report.shard = unrun.shard;
    if (head.obstacles.empty()) return std::move(head.report);
    if (!should_stop(options_.run.deadline))
      throw Error(printable(head.obstacles.begin()->first + ": " + head.obstacles.begin()->second));
    note_stop(unrun);
    return unrun;
  }

  void note_stop(Report& report) const {
    if (report.cut == EarlyEnd::None && should_stop(options_.run.deadline))
      report.cut = stop_signal() != 0 ? EarlyEnd::Signal : EarlyEnd::Deadline;
  }

  void attribute(Report& report) {
    BaseCells base_cells;
    for (CellResult& cell : report.cells) {
      if (!needs_attribution(cell)) continue;
      if (!options_.base) {
        record(cell, {Attribution::Unmeasured, "no --base was given"});
      } else if (const auto base_cell = find_base_cell(cell, sides_.base)) {
        record(cell, {Attribution::Unmeasured, "the run stopped before base was measured"});
        base_cells.emplace_back(&cell, *base_cell);
      } else {
        record(cell, {Attribution::New, "base has no cell with these edits, expectRed and command"});
      }
    }
    if (!base_cells.empty() && report.cut == EarlyEnd::None && !should_stop(options_.run.deadline)) {
      try {
        measure_base(report, base_cells);
      } catch (const Error& error) {
        for (const auto& [cell, base_cell] : base_cells)
          record(*cell, {Attribution::Unmeasured, error.what()});
      }
    }
    const auto is_unmeasured = [](const auto& pair) {
      return pair.first->attribution == Attribution::Unmeasured;
    };
    if (std::ranges::any_of(base_cells, is_unmeasured)) note_stop(report);
    for (const CellResult& cell : report.cells) {
      BaselineResult* baseline =
          cell.reason == Reason::RedBaseline ? baseline_of(report.baselines, cell, true) : nullptr;
      // What base showed counts for more than a cell that base lacks.
      const auto is_cell = [&](const auto& pair) { return pair.first == &cell; };
      if (baseline != nullptr && (!baseline->attribution || std::ranges::any_of(base_cells, is_cell)))
        baseline->attribution = cell.attribution;
    }
  }

  [[nodiscard]] RevisionRequest base_request(const BaseCells& base_cells) const {
    RevisionRequest request{.side = "base", .other_builds = head_builds_, .options = options_.run};
    request.options.resume = false;
    request.options.plan = {.timeout = options_.run.plan.timeout};
    std::set<const Fixture*> taken;
    for (const auto& [cell, base_cell] : base_cells) {
      request.options.plan.only.push_back(base_cell.mutation->id);
      if (!taken.insert(base_cell.fixture).second) continue;
      Fixture& fixture = request.fixtures.emplace_back(*base_cell.fixture);
      // The change that first needs a `setup` is the one that brings it.
      if (fixture.setup.empty())
        fixture.setup = std::ranges::find(selected_, cell->fixture, &Fixture::path)->setup;
    }
    for (const Fixture& fixture : sides_.head) {
      if (fixture.outputs) std::ranges::copy(*fixture.outputs, std::back_inserter(request.other_outputs));
    }
    return request;
  }

  void measure_base(Report& report, const BaseCells& base_cells) {
    progress_.notice(fmt::format("measuring {} at base {}", counted(base_cells.size(), "finding"),
                                 abbreviated(change_.base)));
    const Checkout checkout(repository_, change_.base);
    const RevisionRequest request = base_request(base_cells);
    std::set<std::string> targets;
    for (const auto& [cell, base_cell] : base_cells) {
      for (const Edit& edit : base_cell.mutation->edits) targets.insert(edit.file);
    }
    const LoadWatch work_tree(project().root, targets);
    const RevisionResult base = run_revision(project(), checkout, request, progress_);
    CopyCheck copies(work_tree.opened(), checkout, base, request.options, progress_);
    for (const auto& [cell, base_cell] : base_cells) {
      const auto result = std::ranges::find(base.report.cells, base_cell.mutation->id, &CellResult::id);
      if (const auto obstacle = base.obstacles.find(base_cell.fixture->path);
          obstacle != base.obstacles.end()) {
        record(*cell, {Attribution::Unmeasured, obstacle->second});
      } else if (result != base.report.cells.end()) {
        AttributedFinding finding =
            cell->reason == Reason::RedBaseline
                ? attribute_red_baseline(report, *cell, base.report, *result, checkout.project())
                : attribute_cell(*cell, *result);
        const BaselineResult* baseline =
            baseline_of(base.report.baselines, *result, result->reason == Reason::RedBaseline);
        if (finding.attribution == Attribution::Unmeasured && baseline != nullptr)
          finding.at_base += why_red(*baseline);
        if (finding.attribution == Attribution::Inherited && baseline != nullptr) {
          std::string doubt = copies.doubt_about(*result, run_of(*baseline, checkout.project()));
          if (!doubt.empty()) finding = {Attribution::Unmeasured, std::move(doubt)};
        }
        if (!result->log.empty()) finding.at_base += " (log: " + result->log + ")";
        record(*cell, std::move(finding));
      }
    }
  }

  [[nodiscard]] BaselineRun run_of(const BaselineResult& baseline, const Project& place) const {
    return {baseline, try_read_file(project().root / baseline.log).value_or(""), place.top,
            place.top != project().top};
  }

  [[nodiscard]] AttributedFinding attribute_red_baseline(const Report& head, const CellResult& cell,
                                                         const Report& base, const CellResult& base_cell,
                                                         const Project& base_project) const {
    const BaselineResult* at_head = baseline_of(head.baselines, cell, true);
    const BaselineResult* at_base =
        baseline_of(base.baselines, base_cell, base_cell.reason == Reason::RedBaseline);
    if (at_head == nullptr || at_base == nullptr)
      return {Attribution::Unmeasured, "its suite did not run at base"};
    return attribute_baseline(run_of(*at_head, head_project()), run_of(*at_base, base_project));
  }

  Repository repository_;
  GateOptions options_;
  Progress& progress_;
  std::string head_;
  Change change_;
  /// If head is not the commit that the user has checked out.
  std::optional<Checkout> head_checkout_;
  FixtureSides sides_;
  std::vector<Fixture> selected_;
  /// The ids of the cells whose kill only base demands.
  std::set<std::string> reinstated_;
  std::vector<fs::path> head_builds_;
};

}  // namespace

Report run_gate(const Project& project, const GateOptions& options, Progress& progress) {
  return Gate(project, options, progress).run();
}

GateShards list_gate_shards(const Project& project, const GateOptions& options, std::size_t count,
                            Progress& progress) {
  return Gate(project, options, progress).list_shards(count);
}

}  // namespace reproof
