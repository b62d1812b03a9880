#include "reports/check_results.hpp"

#include "support/text.hpp"
#include "testing/catch.hpp"

using namespace reproof;

TEST_CASE("each check lists the cells of its own suite that turned it red, and those that name it") {
  const auto cell = [](const char* id, const char* command, Verdict verdict, const char* label,
                       std::vector<std::string> red, Reason reason = Reason::None) {
    return CellResult{.id = id,
                      .expect_red = label,
                      .command = command,
                      .verdict = verdict,
                      .reason = reason,
                      .red_checks = std::move(red)};
  };
  const Report report{.baselines = {{.command = "a", .checks = {"limit (port 1)", "small", "idle"}},
                                    {.command = "b", .checks = {"limit"}}},
                      .cells = {cell("kill", "a", Verdict::Killed, "limit", {"limit: got 3", "limit: got 4"}),
                                cell("wrong", "a", Verdict::WrongRed, "limit", {"small: got 0"}),
                                cell("flaky", "a", Verdict::Inconclusive, "", {"idle"}, Reason::Flaky),
                                cell("unrecorded", "b", Verdict::Killed, "limit", {})}};
  std::string shown;
  for (const CheckResult& check : check_results(report)) {
    shown += std::to_string(check.baseline) + " " + check.name + "; red in " + join(check.red_in, " ") +
             "; named by " + join(check.named_by, " ") + "\n";
  }
  CHECK(shown ==
        "0 limit (port 1); red in kill; named by kill wrong\n"
        "0 small; red in wrong; named by \n"
        "1 limit; red in unrecorded; named by unrecorded\n");
}
