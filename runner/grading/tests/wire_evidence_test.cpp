#include "runner/grading/wire_evidence.hpp"

#include "runner/grading/timeline_budget.hpp"
#include "testing/catch.hpp"

using namespace reproof;

namespace {

using Lines = std::vector<std::string>;

WireSample sample(const std::vector<std::pair<std::string, std::uint64_t>>& subjects,
                  const std::string& unreliable = "") {
  WireSample result{.windows = {{"p", "stall", 1, unreliable}}};
  for (const auto& [subject, frames] : subjects)
    result.tallies.push_back({"p", "stall", "upstream", "PUB", subject, frames});
  return result;
}

Lines hints(const std::vector<WireSample>& baseline, const std::vector<WireSample>& mutant) {
  Lines lines;
  for (const WireChange& change : compare_wire(baseline, mutant)) lines.push_back(describe(change));
  return lines;
}

}  // namespace

TEST_CASE("a steady tally that moves, appears or vanishes is a hint") {
  const WireSample before = sample({{"a", 1}, {"gone", 1}, {"same", 4}});
  const WireSample after = sample({{"a", 2}, {"new", 1}, {"same", 4}});
  CHECK(hints({before, before}, {after, after}) == Lines{"during `stall`: PUB a, 1 → 2",
                                                         "during `stall`: PUB gone, 1 → 0",
                                                         "during `stall`: PUB new, 0 → 1"});
}

TEST_CASE("a tally that varies on either side is no hint") {
  CHECK(hints({sample({{"a", 1}}), sample({{"a", 3}})}, {sample({{"a", 2}}), sample({{"a", 2}})}).empty());
  CHECK(hints({sample({{"a", 1}}), sample({{"a", 1}})}, {sample({{"a", 2}}), sample({{"a", 3}})}).empty());
}

TEST_CASE("random ids raise no hint, and hide none") {
  const std::vector baseline{sample({{"in.x1.1", 1}}), sample({{"in.k7.1", 1}})};
  CHECK(hints(baseline, {sample({{"in.q3.2", 1}}), sample({{"in.z9.2", 1}})}).empty());
  CHECK(hints(baseline, {sample({{"in.q3.1", 2}}), sample({{"in.z9.1", 1}, {"in.z8.1", 1}})}) ==
        Lines{"during `stall`: PUB in.*.*, 1 → 2"});
}

TEST_CASE("a window that was missed or miscounted is no evidence") {
  CHECK(hints({sample({{"a", 1}})}, {sample({}, "unframed")}).empty());
  CHECK(hints({sample({{"a", 1}})}, {WireSample()}).empty());
  CHECK(hints({sample({{"a", 1}})}, {}).empty());
  CHECK(hints({}, {sample({{"a", 1}})}).empty());
}

TEST_CASE("sampling alternates until both sides have enough") {
  CHECK(next_wire_samples(1, 1, 2) == std::vector{Side::Baseline, Side::Mutant});
  CHECK(next_wire_samples(4, 1, 8) == std::vector{Side::Mutant, Side::Mutant, Side::Baseline});
  CHECK(next_wire_samples(5, 3, 8).empty());
}

TEST_CASE("a report takes whole timelines until it is full") {
  const auto of_size = [](std::size_t frames) { return Timeline{{"p", std::vector<TimelineFrame>(frames)}}; };
  TimelineBudget budget;
  CHECK(budget.admit(of_size(TimelineBudget::capacity - 1)).size() == 1);
  CHECK(budget.admit(of_size(2)).empty());
  CHECK(budget.admit(of_size(1)) == of_size(1));
}
