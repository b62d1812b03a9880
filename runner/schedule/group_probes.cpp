#include "runner/schedule/group_probes.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace reproof {
namespace {

class Splitter {
 public:
  Splitter(const Trials& trials, std::size_t suite)
      : trials_(trials),
        baseline_(*trials.state_.suites[suite].baseline),
        setup_(baseline_.setup(trials.plan.suites[suite])),
        jobs_(trials.runs_alone(suite) ? 1 : trials.jobs),
        totals_(trials.plan.cells.size()) {
    setup_.read_only_outside = true;
  }

  /// False, with no part added, if the line cannot be split.
  bool split(const std::string& line, std::string_view output, Milliseconds whole, Milliseconds patience) {
    const auto command = parse_plain_command(line);
    const Framework* framework = command ? framework_of(*command, output) : nullptr;
    if (framework == nullptr) return false;
    std::string listing;
    const TrialRecord listed = run(0, framework->list(*command), scan::idle_table(), listing);
    const std::vector<ListedTest> tests = framework->read(*command, listing);
    if (!listed.green() || tests.empty()) return false;

    const auto groups = group_tests(tests, whole, listed.suite.duration);
    std::vector<std::optional<Probed>> probed = probe_all(*framework, *command, groups);
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (!probed[i]) {
        has_gap_ = true;
        continue;
      }
      const ListedTest& test = groups[i].front();
      const Milliseconds duration = probed[i]->duration;
      const bool is_long = groups.size() == 1 || duration > worth_splitting * listed.suite.duration;
      const bool is_split = is_long && !probed[i]->output.empty() && !probed[i]->reached.empty() &&
                            split(test.direct_line, probed[i]->output, duration, test.timeout - duration);
      if (!is_split && groups.size() > 1) add(*probed[i], patience);
    }
    return true;
  }

  /// Code that runs more in the parts than in the whole, as lazy set-up does, meets other states there. No
  /// part may speak for its mutants.
  std::vector<TestGroup> take_parts(const std::vector<scan::SlotReading>& whole) {
    for (std::size_t slot = 0; slot < whole.size(); ++slot) {
      const bool runs_more =
          totals_[slot].hits > whole[slot].hits || totals_[slot].differed > whole[slot].differed;
      if (!runs_more || whole[slot].hits >= scan::most_counted_hits) continue;
      for (TestGroup& part : parts_) part.sees[slot] = false;
    }
    return std::move(parts_);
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

  TrialRecord run(unsigned worker, const std::string& line, std::string table, std::string& output) const {
    CellLog log;
    const auto keep = [&](std::string_view chunk) {
      if (output.size() < most_output) output += chunk;
    };
    return trials_.runner.with_table(std::move(table))
        .run(worker, setup_, baseline_.limits, log, Steps::TestOnly, {.line = line, .tap = keep});
  }

  /// Nothing unless it passed.
  [[nodiscard]] std::optional<Probed> probe(unsigned worker, const Framework& framework,
                                            const PlainCommand& command,
                                            std::span<const ListedTest> tests) const {
    const std::string line = framework.select(command, tests);
    std::string output;
    const TrialRecord record = run(worker, line, scan::probing_table(totals_.size()), output);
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
      const Framework& framework, const PlainCommand& command,
      const std::vector<std::span<const ListedTest>>& groups) const {
    std::vector<std::optional<Probed>> probed(groups.size());
    trials_.progress.expect(1, 1);
    trials_.progress.started(0, "probe of " + counted(groups.size(), "part"));
    run_in_parallel(groups.size(), jobs_, [&](unsigned worker, std::size_t i) {
      probed[i] = probe(worker, framework, command, groups[i]);
    });
    const auto passed = std::ranges::count_if(probed, [](const auto& one) { return one.has_value(); });
    trials_.progress.finished(0, std::to_string(passed) + " green");
    return probed;
  }

  void add(const Probed& probed, Milliseconds patience) {
    TestGroup part{probed.line, probed.duration, probed.cpu, std::vector<bool>(totals_.size()),
              patience,    !has_gap_};
    for (const auto& [slot, checks] : probed.reached) {
      part.sees[slot] = checks.differed > 0;
      totals_[slot].hits += checks.hits;
      totals_[slot].differed += checks.differed;
    }
    parts_.push_back(std::move(part));
  }

  const Trials& trials_;
  const MeasuredBaseline& baseline_;
  TrialSetup setup_;
  unsigned jobs_;
  std::vector<TestGroup> parts_;
  /// By slot, over all the parts.
  std::vector<scan::SlotReading> totals_;
  bool has_gap_ = false;
};

}  // namespace

std::vector<TestGroup> probe_parts(const Trials& trials, std::size_t suite, const WholeProbe& whole) {
  Splitter splitter(trials, suite);
  splitter.split(trials.plan.suites[suite].command, whole.output, whole.duration, Milliseconds::max());
  return splitter.take_parts(whole.readings);
}

}  // namespace reproof
