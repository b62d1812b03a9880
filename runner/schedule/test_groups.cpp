#include "runner/schedule/test_groups.hpp"

#include <algorithm>
#include <bit>

namespace reproof {

using namespace std::chrono_literals;

/// CTest cannot compile a much longer pattern.
constexpr std::size_t most_name_bytes = 12'000;

std::vector<std::span<const ListedTest>> group_tests(std::span<const ListedTest> tests, Milliseconds whole,
                                                     Milliseconds start) {
  constexpr long fewest_groups = 8;
  constexpr long most_groups = 256;
  const auto wanted =
      static_cast<std::size_t>(std::clamp<long>(whole / std::max(start, 1ms), fewest_groups, most_groups));
  const std::size_t size = (tests.size() + wanted - 1) / wanted;
  std::vector<std::span<const ListedTest>> groups;
  while (!tests.empty()) {
    std::size_t taken = 0;
    for (std::size_t bytes = 0; taken < std::min(size, tests.size()) && bytes < most_name_bytes; ++taken)
      bytes += tests[taken].name.size();
    groups.push_back(tests.first(taken));
    tests = tests.subspan(taken);
  }
  return groups;
}

GroupOrder order_for(std::size_t slot, std::span<const TestGroup> groups, Milliseconds whole,
                     std::string_view last_killer) {
  GroupOrder order;
  Milliseconds cheapest = Milliseconds::max();
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (!groups[i].sees[slot]) continue;
    order.groups.push_back(i);
    cheapest = std::min(cheapest, std::max(groups[i].duration, 10ms));
  }
  // Costs within a factor of 4 are alike.
  const auto rank = [&](std::size_t i) {
    const auto ratio = static_cast<unsigned long>(std::max(groups[i].duration, cheapest) / cheapest);
    return std::pair((std::bit_width(ratio) - 1) / 2, i);
  };
  std::ranges::sort(order.groups, {}, rank);
  const auto killer = std::ranges::find_if(order.groups, [&](std::size_t i) {
    return !last_killer.empty() && (groups[i].name() == last_killer ||
                                    std::ranges::count(groups[i].tests, last_killer, &ListedTest::name) > 0);
  });
  if (killer != order.groups.end()) std::rotate(order.groups.begin(), killer, killer + 1);
  Milliseconds spent{0};
  for (const std::size_t i : order.groups) {
    spent += groups[i].duration;
    if (order.worthwhile > 0 && spent > whole / 2) break;
    ++order.worthwhile;
  }
  return order;
}

std::optional<TestGroup> behind_earlier_tests(std::size_t slot, std::span<const TestGroup> groups) {
  const TestGroup& last = groups.back();
  Milliseconds earlier{0};
  for (const TestGroup& group : groups.first(groups.size() - 1)) earlier += group.duration;
  const bool takes_all = earlier <= 500ms;
  if (takes_all && !last.follows_no_gap) return TestGroup();

  TestGroup joined{.framework_timeout = last.framework_timeout};
  std::size_t name_bytes = 0;
  for (const TestGroup& group : groups) {
    if (!takes_all && (group.part_of != last.part_of || !group.sees[slot])) continue;
    if (group.part_of != last.part_of) return TestGroup();
    joined.cpu += group.cpu - (joined.tests.empty() ? 0ms : std::min(group.cpu, last.part_of->start_cpu));
    joined.tests.insert(joined.tests.end(), group.tests.begin(), group.tests.end());
    for (const ListedTest& test : group.tests) name_bytes += test.name.size();
  }
  if (joined.tests.size() == last.tests.size()) return std::nullopt;
  if (name_bytes < 2 * most_name_bytes)
    joined.line = last.part_of->framework->select(last.part_of->command, joined.tests);
  return joined;
}

}  // namespace reproof
