#include "commands/merge/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/text.hpp"

namespace reproof {
namespace {

std::string_view kind_of(const Report& report) { return report.gate ? "gate" : report.scan ? "scan" : "run"; }

/// How two shards show that they are not of one run. Empty if nothing does.
std::string difference(const Report& one, const Report& other) {
  if (kind_of(one) != kind_of(other))
    return fmt::format("one is of a {} and the other of a {}", kind_of(one), kind_of(other));
  if (one.shard->count != other.shard->count)
    return fmt::format("one is of {} shards and the other of {}", one.shard->count, other.shard->count);
  if (one.revision != other.revision) {
    return fmt::format("one is of revision {} and the other of {}", one.revision.value_or("none"),
                       other.revision.value_or("none"));
  }
  // A branch's name may have meant another commit on each machine.
  if (one.suite_revision != other.suite_revision) {
    return fmt::format("one ran the suite of {} and the other that of {}; give --suite-from a commit's id",
                       one.suite_revision.value_or("the work tree"),
                       other.suite_revision.value_or("the work tree"));
  }
  if (one.gate && (one.gate->base != other.gate->base || one.gate->head != other.gate->head)) {
    return fmt::format("one gates {}...{} and the other {}...{}", one.gate->base, one.gate->head,
                       other.gate->base, other.gate->head);
  }
  if (one.shard->work != other.shard->work)
    return "their uncommitted work differs; if a job writes files in the project, put them in .reproof/";
  if (one.shard->selection != other.shard->selection || one.shard->total != other.shard->total ||
      one.subfolder != other.subfolder)
    return "they selected different cells; give every shard the same arguments";
  if (one.shard->settings != other.shard->settings)
    return "their commands, or options that bear on verdicts, differ; give every shard the same arguments";
  if (one.shard->assignment != other.shard->assignment)
    return "they split the cells differently; give every shard the same --timings";
  if (one.scan &&
      (one.scan->min_score != other.scan->min_score || one.scan->only_listed != other.scan->only_listed ||
       one.scan->only_changes != other.scan->only_changes))
    return "they differ in --min-score, --list or --since";
  return "";
}

/// A red baseline leaves cells unrun too, but that is the shard's result.
void require_finished(const ShardReport& shard) {
  const Report& report = shard.report;
  const bool is_list = report.scan && report.scan->only_listed;
  const auto unrun = std::ranges::count_if(report.cells, [&](const CellResult& cell) {
    return !is_list && cell.verdict == Verdict::NotRun && cell.reason != Reason::RedBaseline;
  });
  if (report.cut == EarlyEnd::None && unrun == 0) return;
  throw Error(fmt::format(
      "{} is incomplete ({}, {} not run); run shard {}/{} again, with --resume to keep its results",
      shard.file, report.cut == EarlyEnd::None ? "unfinished" : name_of(report.cut),
      counted(static_cast<std::size_t>(unrun), "cell"), report.shard->index, report.shard->count));
}

/// `shards` is in order.
void require_each_once(const std::vector<ShardReport>& shards) {
  const auto index_of = [](const ShardReport& shard) { return shard.report.shard->index; };
  const std::size_t count = shards.front().report.shard->count;
  if (const auto twin = std::ranges::adjacent_find(shards, {}, index_of); twin != shards.end()) {
    throw Error(fmt::format("shard {}/{} is repeated, in {} and {}", index_of(*twin), count, twin->file,
                            std::next(twin)->file));
  }
  if (shards.size() == count) return;
  constexpr std::size_t most_named = 10;
  std::vector<std::string> missing;
  for (std::size_t index = 0; index < count && missing.size() < most_named; ++index) {
    if (!std::ranges::binary_search(shards, index, {}, index_of))
      missing.push_back(fmt::format("{}/{}", index, count));
  }
  throw Error(fmt::format("{} missing: {}{}; even an empty shard writes a report",
                          counted(count - shards.size(), "shard"), join(missing, ", "),
                          count - shards.size() > most_named ? ", …" : ""));
}

std::vector<CellResult> cells_in_order(std::vector<ShardReport>& shards) {
  std::multimap<std::size_t, CellResult> placed;
  std::set<std::string> ids;
  for (ShardReport& shard : shards) {
    const auto& places = shard.report.shard->places;
    for (CellResult& cell : shard.report.cells) {
      const auto place = places.find(cell.id);
      if (place == places.end() || !ids.insert(cell.id).second)
        throw Error(
            fmt::format("{} holds the cell {}, which is repeated or not its own", shard.file, cell.id));
      placed.emplace(place->second, std::move(cell));
    }
  }
  if (const std::size_t total = shards.front().report.shard->total; placed.size() < total)
    throw Error(
        fmt::format("the shards hold only {} of the run's {}", placed.size(), counted(total, "cell")));
  std::vector<CellResult> cells;
  cells.reserve(placed.size());
  for (auto& entry : placed) cells.push_back(std::move(entry.second));
  return cells;
}

/// Appends the items whose key `all` did not have before.
template <class T>
void add_new(std::vector<T>& all, const std::vector<T>& more, const auto& key_of) {
  std::set<decltype(key_of(more.front()))> known;
  for (const T& item : all) known.insert(key_of(item));
  std::ranges::copy_if(more, std::back_inserter(all),
                       [&](const T& item) { return !known.contains(key_of(item)); });
}

/// All but the cells.
void absorb(Report& whole, Report& part) {
  const auto itself = [](const std::string& text) { return text; };
  whole.jobs = std::max(whole.jobs, part.jobs);
  whole.duration = std::max(whole.duration, part.duration);
  if (part.isolation != "none" && !contains(whole.isolation, part.isolation))
    whole.isolation = whole.isolation == "none" ? part.isolation : whole.isolation + " and " + part.isolation;
  add_new(whole.notices, part.notices, itself);
  add_new(whole.fixtures, part.fixtures, [](const FixtureRecord& fixture) { return fixture.path; });
  add_new(whole.baselines, part.baselines, [](const BaselineResult& baseline) {
    return std::tuple(baseline.build, baseline.command, baseline.failure.empty(), baseline.red_checks,
                      baseline.attribution);
  });
  whole.sources.merge(part.sources);
  if (whole.scan) {
    add_new(whole.scan->stale_acceptances, part.scan->stale_acceptances,
            [](const StaleAcceptance& stale) { return stale.entry.id; });
    add_new(whole.scan->tests, part.scan->tests, itself);
  }
  if (!whole.gate) return;
  add_new(whole.gate->faults, part.gate->faults, itself);
  add_new(whole.gate->proof_changes, part.gate->proof_changes, [](const ProofChange& change) {
    return std::tuple(change.kind, change.fixture, change.name, change.detail);
  });
}

}  // namespace

Report merge_shards(std::vector<ShardReport> shards) {
  if (shards.empty()) throw Error("name the JSON report of each shard");
  for (const ShardReport& shard : shards) {
    if (!shard.report.shard)
      throw Error(shard.file + " is not the report of a shard: its run had no --shard");
    if (const std::string why = difference(shards.front().report, shard.report); !why.empty())
      throw Error(fmt::format("{} and {} are not of one run: {}", shards.front().file, shard.file, why));
  }
  std::ranges::sort(shards, {}, [](const ShardReport& shard) { return shard.report.shard->index; });
  require_each_once(shards);
  std::ranges::for_each(shards, require_finished);

  std::vector<CellResult> cells = cells_in_order(shards);
  Report whole = std::move(shards.front().report);
  for (std::size_t i = 1; i < shards.size(); ++i) absorb(whole, shards[i].report);
  whole.cells = std::move(cells);
  whole.shard.reset();
  std::erase_if(whole.notices, [](const std::string& notice) { return notice.starts_with("shard "); });
  return whole;
}

}  // namespace reproof
