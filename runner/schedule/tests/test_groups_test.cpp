#include "runner/schedule/test_groups.hpp"

#include "testing/catch.hpp"

using namespace reproof;
using namespace std::chrono_literals;

namespace {

using Sizes = std::vector<std::size_t>;

const TestSelection* framework(std::string_view line, std::string_view output) {
  return selection_for(parse_plain_command(line).value(), output);
}

Sizes group_sizes(std::size_t tests, std::size_t name_size, Milliseconds whole, Milliseconds start) {
  const std::vector<ListedTest> listed(tests, {std::string(name_size, 'x')});
  Sizes sizes;
  for (const auto group : group_tests(listed, whole, start)) sizes.push_back(group.size());
  return sizes;
}

}  // namespace

TEST_CASE("a command is not split if a group could run a test that it leaves out") {
  CHECK(framework("/usr/bin/ctest -L unit", "") != nullptr);
  CHECK(framework("ctest -I 1,3", "") == nullptr);
  CHECK(framework("GTEST_TOTAL_SHARDS=2 ./t", "[==========]") == nullptr);
  CHECK(framework("./t --first=3", "[doctest]") == nullptr);
  CHECK(framework("./t --shard-count 2", "All tests passed (") == nullptr);
  CHECK(framework("./t", "All tests passed") == nullptr);
}

TEST_CASE("a CTest test runs directly only if its program's exit code is its result") {
  const auto direct_line = [](const std::string& line, const std::string& property) {
    const std::string listing =
        "Internal ctest changing into directory: b\n{\n"
        R"("tests": [{"name": "n", "command": ["/t", "a b"], "properties": [)" +
        property + R"({"name": "WORKING_DIRECTORY", "value": "/b"}]}]})";
    return framework(line, "")->read(*parse_plain_command(line), listing).at(0).direct_line;
  };
  CHECK(direct_line("ctest -V", R"({"name": "ENVIRONMENT", "value": ["A=1 2"]},)") ==
        "export 'A=1 2' && cd /b && /t 'a b' ");
  CHECK(direct_line("ctest -V", R"({"name": "WILL_FAIL", "value": true},)").empty());
  CHECK(direct_line("A=1 ctest -V", "").empty());
  CHECK(direct_line("ctest", "").empty());
  CHECK(direct_line("ctest -V --timeout 1", "").empty());
}

TEST_CASE("a Catch2 group that ran more tests than it names is known") {
  const std::vector<ListedTest> one{{"parse"}};
  const auto ran_only = framework("./t", "All tests passed (")->ran_only;
  CHECK(ran_only(one, "All tests passed (2 assertions in 1 test case)"));
  CHECK(ran_only(one, "===\ntest cases:  1 | 1 passed\nassertions: - none -"));
  CHECK_FALSE(ran_only(one, "All tests passed (1 assertion in 2 test cases)"));
}

TEST_CASE("tests are grouped until a group outweighs the program's start") {
  CHECK(group_sizes(3, 1, 1ms, 0ms) == Sizes{1, 1, 1});
  CHECK(group_sizes(20, 1, 10s, 10ms) == Sizes(20, 1));
  CHECK(group_sizes(1000, 1, 200ms, 10ms) == Sizes(20, 50));
  CHECK(group_sizes(2560, 1, 1h, 10ms) == Sizes(256, 10));
  CHECK(group_sizes(80, 6000, 1ms, 10ms) == Sizes(40, 2));
}

TEST_CASE("a mutant meets the groups that see the mutant, cheap ones first and like ones in order") {
  const auto group = [](Milliseconds duration, bool sees) {
    return TestGroup{.duration = duration, .sees = {sees}};
  };
  const std::vector<TestGroup> groups{group(900ms, true), group(39ms, true), group(1ms, false),
                                      group(2ms, true), group(40ms, true)};
  CHECK(order_for(0, groups, 1s).groups == Sizes{1, 3, 4, 0});
  CHECK(order_for(0, groups, 1s).worthwhile == 3);
  CHECK(order_for(0, groups, 1ms).worthwhile == 1);
}

TEST_CASE("a group's kill is tried again behind the tests that come before it") {
  const auto program = [](const char* line) {
    return std::make_shared<const SplitCommand>(
        SplitCommand{framework(line, "[==========]"), parse_plain_command(line).value(), 4ms});
  };
  const auto own = program("./t");
  const auto group = [&](const char* name, Milliseconds duration, bool sees) {
    return TestGroup{
        .duration = duration, .cpu = duration, .sees = {sees}, .part_of = own, .tests = {{name}}};
  };
  std::vector groups{group("a", 10ms, true), group("b", 10ms, false), group("c", 10ms, true)};
  const auto line = [&] { return behind_earlier_tests(0, groups).value_or(TestGroup{.line = "none"}).line; };
  CHECK_THAT(line(), Has("filter=a:b:c"));
  // Together they start their program once.
  CHECK(behind_earlier_tests(0, groups).value_or(TestGroup()).cpu == 22ms);
  CHECK_FALSE(behind_earlier_tests(0, std::span(groups).first(1)));
  groups[1].part_of = program("./u");
  CHECK(line().empty());
  groups[1].duration = 1s;
  CHECK_THAT(line(), Has("filter=a:c"));
  groups[0].sees = {false};
  CHECK(line() == "none");
}
