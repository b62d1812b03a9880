#include "runner/plan/sharding.hpp"

#include <algorithm>
#include <numeric>

#include "support/hash.hpp"

namespace reproof {
namespace {

using Weight = long long;

/// Disjoint sets of cells. The first cell of a set stands for it.
class Groups {
 public:
  explicit Groups(std::size_t size) : parent_(size) { std::iota(parent_.begin(), parent_.end(), 0); }

  std::size_t first_of(std::size_t cell) {
    while (parent_[cell] != cell) cell = parent_[cell] = parent_[parent_[cell]];
    return cell;
  }

  void join(std::size_t one, std::size_t other) {
    one = first_of(one);
    other = first_of(other);
    parent_[std::max(one, other)] = std::min(one, other);
  }

 private:
  std::vector<std::size_t> parent_;
};

/// The lines where a cell may give or take evidence.
struct Stretch {
  std::size_t first_line = 0;
  std::size_t last_line = 0;
  std::size_t cell = 0;
};

/// A cell with a named check takes a control from anywhere in its file; any other only from its own lines.
Groups group_with_controls(const std::vector<Cell>& cells) {
  using Scope = std::tuple<const Fixture*, std::string_view, std::string_view, const Source*>;
  std::map<Scope, std::vector<Stretch>> scopes;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].mutant() == nullptr) continue;
    const Mutation& mutation = *cells[i].mutation;
    for (const FileChange& change : cells[i].mutant()->changes) {
      scopes[{cells[i].fixture, mutation.build, mutation.command, change.source.get()}].push_back(
          mutation.killed_by == KilledBy::AnyCheck
              ? Stretch{change.splices.front().first_line, change.splices.back().last_line, i}
              : Stretch{.cell = i});
    }
  }
  Groups groups(cells.size());
  for (auto& [scope, stretches] : scopes) {
    std::ranges::sort(stretches, {}, &Stretch::first_line);
    Stretch open = stretches.front();
    for (const Stretch& next : stretches) {
      if (next.first_line > open.last_line) open = next;
      open.last_line = std::max(open.last_line, next.last_line);
      groups.join(open.cell, next.cell);
    }
  }
  return groups;
}

/// Bounded, so that no sum overflows whatever a report says.
Weight weight_of(std::chrono::milliseconds time) {
  constexpr Weight heaviest = 1'000'000'000;
  return std::clamp<Weight>(time.count(), 1, heaviest);
}

Weight mean_weight(const std::vector<Cell>& cells, const Timings& timings) {
  Weight sum = 0;
  Weight known = 0;
  for (const Cell& cell : cells) {
    if (const auto time = timings.cells.find(cell.mutation->id); time != timings.cells.end()) {
      sum += weight_of(time->second);
      ++known;
    }
  }
  return known == 0 ? 1 : sum / known;
}

struct Bundle {
  std::vector<std::size_t> cells;
  Weight weight = 0;
  /// Its build and command. A shard pays for each one's baseline once.
  std::pair<std::string, std::string> suite;
  Weight baseline = 0;
};

std::vector<Bundle> heaviest_first(const std::vector<Cell>& cells, const Timings& timings) {
  const Weight usual = mean_weight(cells, timings);
  const auto look_up = [&](const auto& times, const auto& key) {
    const auto time = times.find(key);
    return time == times.end() ? usual : weight_of(time->second);
  };
  Groups groups = group_with_controls(cells);
  std::vector<Bundle> bundles(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    Bundle& bundle = bundles[groups.first_of(i)];
    if (bundle.cells.empty()) {
      bundle.suite = {cells[i].mutation->build, cells[i].mutation->command};
      bundle.baseline = look_up(timings.baselines, bundle.suite);
    }
    bundle.cells.push_back(i);
    if (cells[i].selected) bundle.weight += look_up(timings.cells, cells[i].mutation->id);
  }
  std::erase_if(bundles, [](const Bundle& bundle) { return bundle.cells.empty(); });
  // Ids break ties, so that the order in which fixtures were named does not matter.
  std::ranges::sort(bundles, {}, [&](const Bundle& bundle) {
    return std::pair<Weight, std::string_view>(-bundle.weight - bundle.baseline,
                                               cells[bundle.cells.front()].mutation->id);
  });
  return bundles;
}

struct Load {
  Weight weight = 0;
  std::set<std::pair<std::string, std::string>> suites;

  [[nodiscard]] Weight with(const Bundle& bundle) const {
    return weight + bundle.weight + (suites.contains(bundle.suite) ? 0 : bundle.baseline);
  }
};

std::string digest_in_any_order(std::vector<std::string> items) {
  std::ranges::sort(items);
  return sha256_of_fields({items.begin(), items.end()});
}

}  // namespace

std::vector<std::size_t> assign_shards(const std::vector<Cell>& cells, std::size_t count,
                                       const Timings& timings) {
  const std::vector<Bundle> bundles = heaviest_first(cells, timings);
  std::vector<Load> loads(std::min(count, bundles.size()));
  std::vector<std::size_t> shards(cells.size());
  for (const Bundle& bundle : bundles) {
    const auto best =
        std::ranges::min_element(loads, {}, [&](const Load& load) { return load.with(bundle); });
    best->weight = best->with(bundle);
    best->suites.insert(bundle.suite);
    for (const std::size_t cell : bundle.cells) shards[cell] = static_cast<std::size_t>(best - loads.begin());
  }
  return shards;
}

std::vector<std::size_t> nonempty_shards(const Plan& whole, std::size_t count, const Timings& timings) {
  const std::vector<std::size_t> shards = assign_shards(whole.cells, count, timings);
  const std::set<std::size_t> used(shards.begin(), shards.end());
  return {used.begin(), used.end()};
}

ShardRecord keep_shard(std::vector<Cell>& cells, const Shard& shard, const Timings& timings) {
  const std::vector<std::size_t> shards = assign_shards(cells, shard.count, timings);
  ShardRecord record{.index = shard.index, .count = shard.count};
  std::vector<std::string> selected;
  std::vector<std::string> assigned;
  std::vector<Cell> kept;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string& id = cells[i].mutation->id;
    if (cells[i].selected) selected.push_back(id);
    assigned.push_back(id + " " + std::to_string(shards[i]));
    if (shards[i] != shard.index) continue;
    record.places[id] = i;
    kept.push_back(std::move(cells[i]));
  }
  cells = std::move(kept);
  record.total = selected.size();
  record.selection = digest_in_any_order(std::move(selected));
  record.assignment = digest_in_any_order(std::move(assigned));
  return record;
}

Timings timings_of(const Report& report) {
  Timings timings;
  for (const CellResult& cell : report.cells) {
    if (cell.verdict != Verdict::NotRun) timings.cells[cell.id] = cell.duration;
  }
  for (const BaselineResult& baseline : report.baselines)
    timings.baselines[{baseline.build, baseline.command}] = baseline.duration;
  return timings;
}

}  // namespace reproof
