#include "runner/resume/results_file.hpp"

#include "support/text.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace std::chrono_literals;

TEST_CASE("saved results survive a cut at any byte, and other damage is refused") {
  const std::string check("a\n%0A\0\xff", 7);
  const Trial trial{.suite = {.status = {.code = 3}},
                    .checks = {.marks = 4, .red_checks = {check}, .message = "got 3"}};
  const std::string head = render_saved_run({.settings = {{"a", "b"}}});
  const std::string cell = cell_line("id", {.trials = {trial}});
  const std::string text = head + cell + standing_line({"id"}, true);
  for (std::size_t size = head.size(); size < text.size(); ++size) {
    const SavedRun run = parse_saved_run(text.substr(0, size));
    REQUIRE(run.cells.size() == (size < head.size() + cell.size() ? 0 : 1));
    REQUIRE((run.cells.empty() || !run.cells.at("id").is_settled));
  }
  const SavedCell saved = parse_saved_run(text).cells.at("id");
  CHECK(saved.is_settled);
  CHECK(saved.trials.at(0).checks.red_checks == std::vector{check});
  CHECK(saved.trials.at(0).checks.message == "got 3");
  CHECK(saved.trials.at(0).suite.status.code == 3);
  CHECK_THROWS_WITH(parse_saved_run(replace_all(text, "cell", "bell")), Has("damaged"));
  CHECK_THROWS_WITH(parse_saved_run(replace_all(text, "results 1", "results 2")), Has("version"));
}
