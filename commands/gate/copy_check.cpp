#include "commands/gate/copy_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "project/tree_walk.hpp"
#include "support/environment.hpp"
#include "support/job_ending.hpp"

namespace reproof {
namespace {

/// A syntax error in any language.
constexpr const char* nonsense = ")]} reproof gate broke this copy on purpose";

/// Puts nonsense in a file of a checkout.
class BrokenFile {
 public:
  BrokenFile(const Checkout& checkout, const std::string& name)
      : path_(fs::weakly_canonical(checkout.project().root / name)), bytes_(read_file(path_)) {
    if (!is_within(path_, checkout.project().top)) throw Error(name + " leads out of the checkout of base");
    write(std::string(nonsense) + "\n");
  }

  /// No destructor does this: after an error the checkout is only removed.
  void mend() const { write(bytes_); }

 private:
  void write(std::string_view bytes) const {
    overwrite_source(path_, bytes, file_clock_now(), Durability::Cached);
  }

  fs::path path_;
  std::string bytes_;
};

}  // namespace

CopyCheck::CopyCheck(std::set<std::string> opened, const Checkout& checkout, const RevisionResult& base,
                     RunOptions options, Progress& progress)
    : opened_(std::move(opened)),
      checkout_(checkout),
      base_(base),
      options_(std::move(options)),
      progress_(progress) {
  options_.plan.only.clear();
  options_.jobs = 1;
  options_.repeat = 1;
  options_.probe = false;
}

std::string CopyCheck::doubt_about(const CellResult& cell, const BaselineRun& baseline) {
  for (const EditRecord& edit : cell.edits) {
    if (!opened_.contains(edit.file) || cell.reason == Reason::Anchor) continue;
    return fmt::format(
        "base's suite seems to load the work tree's {} and not its own, as through an editable install or "
        "`npm link`; give the fixture a \"setup\" that installs the checkout",
        edit.file);
  }
  if (!may_only_repeat_head(cell, baseline.result)) return "";
  const Fixture& fixture = *std::ranges::find(base_.fixtures, cell.fixture, &Fixture::path);
  const Mutation& mutation = *std::ranges::find(fixture.mutations, cell.id, &Mutation::id);
  // A suite may well never load the cell's own files, and then another target must show whose code it runs.
  std::vector<Edit> edits = mutation.edits;
  for (const Mutation& other : fixture.mutations)
    edits.insert(edits.end(), other.edits.begin(), other.edits.end());
  for (const Edit& edit : edits) {
    if (!fs::is_regular_file(checkout_.project().root / edit.file)) continue;
    const auto [entry, is_new] = known_.try_emplace({mutation.build, mutation.command, edit.file});
    std::optional<bool>& minds = entry->second;
    if (is_new) minds = minds_breaking(fixture, mutation, edit.file, baseline);
    if (!minds) return "the run at base did not finish";
    if (*minds) return "";
  }
  return "base's suite ends the same with its targets broken, so nothing shows that it runs its own code";
}

std::optional<bool> CopyCheck::minds_breaking(const Fixture& fixture, Mutation cell, const std::string& file,
                                              const BaselineRun& baseline) {
  if (should_stop(options_.deadline)) return std::nullopt;
  progress_.notice(fmt::format("breaking base's copy of {}, to see that its suite uses it", file));
  // Only the baseline matters, but a run needs a cell whose anchor holds.
  cell.edits = {{.file = file, .find = nonsense, .replace = ")"}};
  cell.completion_marker.clear();
  Fixture alone = fixture;
  alone.mutations = {std::move(cell)};
  // A broken file may well make the suite wait for ever.
  if (!alone.timeout) {
    const Milliseconds took = baseline.result.duration;
    alone.timeout = cell_limits({}, {.test = took, .build = took}, true).test;
  }

  const ScopedVariables variables(base_.variables);
  const BrokenFile broken(checkout_, file);
  const Report report =
      run_fixtures(checkout_.project(), [&] { return std::vector{alone}; }, options_, progress_);
  broken.mend();
  if (report.baselines.empty()) return std::nullopt;
  const BaselineResult& result = report.baselines.front();
  return ends_otherwise(
      baseline, {result, try_read_file(checkout_.project().root / result.log).value_or(""), baseline.folder});
}

}  // namespace reproof
