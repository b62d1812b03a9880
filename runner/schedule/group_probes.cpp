#include "runner/schedule/group_probes.hpp"

#include <algorithm>

#include "support/parallel.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

class SuiteSplitter {
 public:
  SuiteSplitter(const ProbeLine& probe_line, std::size_t slots, unsigned jobs, Progress& progress,
                Grouping grouping)
      : probe_line_(probe_line), jobs_(jobs), progress_(progress), grouping_(grouping), totals_(slots) {}

  /// False, with no group added, if the line cannot be split.
  bool split(const std::string& line, std::string_view output, Milliseconds whole,
             Milliseconds framework_timeout) {
    const auto command = parse_plain_command(line);
    const TestSelection* framework = command ? selection_for(*command, output) : nullptr;
    if (framework == nullptr) return false;
    std::string listing;
    const TrialRecord listed = run(0, framework->list(*command), listing);
    const std::vector<ListedTest> tests = framework->read(*command, listing);
    if (!listed.green() || tests.empty()) return false;

    auto groups = group_tests(tests, whole, listed.suite.duration);
    if (grouping_ == Grouping::EachTest) {
      groups.clear();
      for (const ListedTest& test : tests) groups.emplace_back(&test, 1);
    }
    // One test is worth a probe only if it may be a program of many.
    if (tests.size() == 1 && tests.front().direct_line.empty()) return false;
    std::vector<std::optional<Probed>> probed = probe_all(*framework, *command, groups);
    Milliseconds start_cpu = listed.suite.cpu;
    for (const auto& one : probed) start_cpu = std::min(start_cpu, one ? one->cpu : start_cpu);
    const auto part_of = std::make_shared<const SplitCommand>(SplitCommand{framework, *command, start_cpu});
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (!probed[i]) {
        has_gap_ = true;
        continue;
      }
      const ListedTest& test = groups[i].front();
      const Milliseconds duration = probed[i]->duration;
      const bool is_long = grouping_ == Grouping::EachTest || groups.size() == 1 ||
                           duration > worth_splitting * listed.suite.duration;
      const bool is_split = is_long && !probed[i]->output.empty() && !probed[i]->reached.empty() &&
                            split(test.direct_line, probed[i]->output, duration, test.timeout - duration);
      if (!is_split && groups.size() > 1) add(*probed[i], framework_timeout, part_of, groups[i]);
    }
    return true;
  }

  /// Code that runs more in the groups than in the whole, as lazy set-up does, meets other states there. No
  /// group may speak for its mutants.
  std::vector<TestGroup> take_groups(const std::vector<scan::SlotReading>& whole) {
    for (std::size_t slot = 0; slot < whole.size(); ++slot) {
      const bool runs_more =
          totals_[slot].hits > whole[slot].hits || totals_[slot].differed > whole[slot].differed;
      if (!runs_more || whole[slot].hits >= scan::most_counted_hits) continue;
      for (TestGroup& group : groups_) group.sees[slot] = false;
    }
    return std::move(groups_);
  }

 private:
  static constexpr int worth_splitting = 3;
  static constexpr std::size_t most_output = 16 << 20;

  struct Probed {
    std::string line;
    Milliseconds duration{0};
    Milliseconds cpu{0};
    std::vector<std::pair<std::size_t, scan::SlotReading>> reached;
    /// Only of a test that may be split further.
    std::string output;
  };

  TrialRecord run(unsigned worker, const std::string& line, std::string& output) const {
    const auto keep = [&](std::string_view chunk) {
      if (output.size() < most_output) output += chunk;
    };
    return probe_line_(worker, {.line = line, .tap = keep});
  }

  /// Nothing unless it passed.
  [[nodiscard]] std::optional<Probed> probe(unsigned worker, const TestSelection& framework,
                                            const PlainCommand& command,
                                            std::span<const ListedTest> tests) const {
    const std::string line = framework.select(command, tests);
    std::string output;
    const TrialRecord record = run(worker, line, output);
    const auto readings = scan::read_probing_table(record.table, totals_.size());
    if (!record.green() || !readings || !framework.ran_only(tests, output) ||
        !read_baseline(*record.transcript, "", "").red_checks.empty()) {
      return std::nullopt;
    }
    Probed probed{line, record.suite.duration, record.suite.cpu};
    for (std::size_t slot = 0; slot < readings->size(); ++slot) {
      if ((*readings)[slot].hits > 0) probed.reached.emplace_back(slot, (*readings)[slot]);
    }
    if (tests.size() == 1 && !tests.front().direct_line.empty()) probed.output = std::move(output);
    return probed;
  }

  [[nodiscard]] std::vector<std::optional<Probed>> probe_all(
      const TestSelection& framework, const PlainCommand& command,
      const std::vector<std::span<const ListedTest>>& groups) const {
    std::vector<std::optional<Probed>> probed(groups.size());
    progress_.expect(1, 1);
    progress_.started(0, "probe of " + counted(groups.size(), "group"));
    run_in_parallel(groups.size(), jobs_, [&](unsigned worker, std::size_t i) {
      probed[i] = probe(worker, framework, command, groups[i]);
    });
    const auto passed = std::ranges::count_if(probed, [](const auto& one) { return one.has_value(); });
    progress_.finished(0, std::to_string(passed) + " green");
    return probed;
  }

  void add(const Probed& probed, Milliseconds framework_timeout,
           const std::shared_ptr<const SplitCommand>& part_of, std::span<const ListedTest> tests) {
    TestGroup group{probed.line,       probed.duration, probed.cpu, std::vector<bool>(totals_.size()),
                    framework_timeout, !has_gap_,       part_of,    {tests.begin(), tests.end()}};
    for (const auto& [slot, checks] : probed.reached) {
      group.sees[slot] = checks.differed > 0;
      totals_[slot].hits += checks.hits;
      totals_[slot].differed += checks.differed;
    }
    groups_.push_back(std::move(group));
  }

  const ProbeLine& probe_line_;
  unsigned jobs_;
  Progress& progress_;
  Grouping grouping_;
  std::vector<TestGroup> groups_;
  /// By slot, over all the groups.
  std::vector<scan::SlotReading> totals_;
  bool has_gap_ = false;
};

}  // namespace

std::vector<TestGroup> probe_groups(const std::string& command, const WholeProbe& whole,
                                    const ProbeLine& probe_line, unsigned jobs, Progress& progress,
                                    Grouping grouping) {
  SuiteSplitter splitter(probe_line, whole.readings.size(), jobs, progress, grouping);
  splitter.split(command, whole.output, whole.duration, Milliseconds::max());
  return splitter.take_groups(whole.readings);
}

}  // namespace reproof
