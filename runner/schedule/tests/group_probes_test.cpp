#include "runner/schedule/group_probes.hpp"

#include "runner/schedule/tests/fakes.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::testing;
using namespace std::chrono_literals;

namespace {

/// CTest with the tests "quick" and "slow". The second is a GoogleTest program with these cases.
Words groups_of(Milliseconds slow, const std::string& cases) {
  const ProbeLine probe = [&](unsigned, const TestRun& how) {
    TrialRecord record = record_of(all_pass);
    record.table = scan::probing_table(1);
    record.table[scan::switch_layout::words_for(0) * sizeof(scan::switch_layout::Word)] = 1;
    record.suite.duration = contains(how.line, "slow") ? slow : 10ms;
    how.tap(contains(how.line, "--show-only")
                ? "{\n"
                  R"("tests": [{"name": "quick", "command": ["/q"]}, {"name": "slow", "command": ["/s"]}]})"
            : contains(how.line, "--gtest_list_tests") ? "S.\n" + cases
                                                       : "[==========]");
    return record;
  };
  SilentProgress progress;
  Words lines;
  for (const TestGroup& group : probe_groups("ctest -V", {"", slow, {{.hits = 9}}}, probe, 1, progress))
    lines.push_back(group.line.substr(group.line.rfind(' ') + 1));
  return lines;
}

}  // namespace

TEST_CASE("a CTest test is split by its own tests only if it outweighs the listing") {
  CHECK(groups_of(30ms, "  A\n  B\n") == Words{"'^(quick)$'", "'^(slow)$'"});
  CHECK(groups_of(31ms, "  A\n  B\n") ==
        Words{"'^(quick)$'", "'--gtest_filter=S.A'", "'--gtest_filter=S.B'"});
}

TEST_CASE("a slow CTest test of one case stays a group") {
  CHECK(groups_of(1s, "  A\n") == Words{"'^(quick)$'", "'^(slow)$'"});
}
