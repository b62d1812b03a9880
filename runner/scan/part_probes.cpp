#include "runner/scan/part_probes.hpp"

#include <algorithm>

#include "mutator/scan/switch_table.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

class Splitter {
 public:
  Splitter(const Trials& trials, std::size_t suite)
      : trials_(trials),
        baseline_(*trials.ledger.suites[suite].baseline),
        scene_(baseline_.scene(trials.plan.suites[suite])),
        jobs_(trials.runs_alone(suite) ? 1 : trials.jobs),
        slots_(trials.plan.cells.size()) {}

  [[nodiscard]] std::optional<std::vector<Part>> split(const std::string& line, std::string_view output,
                                                       Milliseconds whole) const {
    const auto command = parse_plain_command(line);
    const Framework* framework = command ? framework_of(*command, output) : nullptr;
    if (framework == nullptr) return std::nullopt;
    std::string listing;
    const TrialRecord listed = run(0, framework->list(*command), scan::idle_table(), listing);
    const std::vector<ListedTest> tests = framework->read(*command, listing);
    if (!listed.green() || tests.empty()) return std::nullopt;

    const auto groups = group_tests(tests, whole, listed.suite.duration);
    std::vector<Probed> probed(groups.size());
    trials_.progress.expect(1, 1);
    trials_.progress.started(
        0, "probe of " + counted(tests.size(), "test") + " in " + counted(groups.size(), "part"));
    // Last to first, so that no part finds what an earlier test would have left outside the workspace.
    run_in_parallel(groups.size(), jobs_, [&](unsigned worker, std::size_t turn) {
      const std::size_t i = groups.size() - 1 - turn;
      probed[i] = probe(worker, framework->select(*command, groups[i]));
      if (groups[i].size() > 1 || groups[i].front().direct_line.empty()) probed[i].output = std::string();
    });
    const auto passed = static_cast<std::size_t>(
        std::ranges::count_if(probed, [](const Probed& p) { return p.part.has_value(); }));
    trials_.progress.finished(0, std::to_string(passed) + " green");

    std::vector<Part> parts;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (!probed[i].part) continue;
      Part& part = *probed[i].part;
      const bool is_long = groups.size() == 1 || part.duration > worth_splitting * listed.suite.duration;
      std::vector<Part> finer;
      if (is_long && !probed[i].output.empty() && std::ranges::count(part.sees, true) > 0)
        finer = split(groups[i].front().direct_line, probed[i].output, part.duration).value_or(finer);
      if (finer.empty() && groups.size() > 1) parts.push_back(std::move(part));
      std::ranges::move(finer, std::back_inserter(parts));
    }
    return parts;
  }

 private:
  static constexpr int worth_splitting = 3;
  static constexpr std::size_t most_output = 16 << 20;

  struct Probed {
    /// Nothing unless it passed.
    std::optional<Part> part;
    std::string output;
  };

  TrialRecord run(unsigned worker, const std::string& line, std::string table, std::string& output) const {
    CellLog log;
    const auto keep = [&](std::string_view chunk) {
      if (output.size() < most_output) output += chunk;
    };
    return trials_.runner.with_table(std::move(table))
        .run(worker, scene_, baseline_.limits, log, Steps::TestOnly, {.line = line, .tap = keep});
  }

  [[nodiscard]] Probed probe(unsigned worker, const std::string& line) const {
    Probed probed;
    const TrialRecord record = run(worker, line, scan::probing_table(slots_), probed.output);
    const auto readings = scan::read_probing_table(record.table, slots_);
    if (!record.green() || !readings || !read_baseline(*record.transcript, "", "").red_checks.empty())
      return probed;
    probed.part = {line, record.suite.duration, record.suite.cpu};
    for (const scan::SlotReading& reading : *readings) probed.part->sees.push_back(reading.differed);
    return probed;
  }

  const Trials& trials_;
  const MeasuredBaseline& baseline_;
  Scene scene_;
  unsigned jobs_;
  std::size_t slots_;
};

}  // namespace

std::optional<std::vector<Part>> probe_parts(const Trials& trials, std::size_t suite, std::string_view output,
                                             Milliseconds duration) {
  return Splitter(trials, suite).split(trials.plan.suites[suite].command, output, duration);
}

}  // namespace reproof
