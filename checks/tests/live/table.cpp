#include "checks/tests/live/table.hpp"

#include "testing/catch.hpp"
#include "testing/installed.hpp"

namespace reproof::testing {

void check_rows(const Files& files, const std::string& target, const std::string& command, const Rows& rows,
                const std::string& build) {
  const SampleProject project(files);
  std::vector<SampleCell> cells;
  for (const Row& row : rows) {
    cells.push_back(
        SampleCell{row.find, row.replace, row.label, target}.with("name", std::to_string(cells.size())));
  }
  Keys top{{"command", json_string(command)}, {"progressPattern", json_string("^never$")}};
  if (!build.empty()) top["build"] = json_string(build);
  project.fixture(cells, top);
  project.commit();

  const Outcome outcome = project.run({"--jobs", "1"});
  CAPTURE(command);
  const Words grades = outcome.grades();
  REQUIRE(grades.size() == rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::string why = outcome.at("/cells/" + std::to_string(i) + "/why");
    CAPTURE(rows[i].replace, rows[i].label, why);
    CHECK(grades[i] == rows[i].grade);
    CHECK_THAT(why, Has(rows[i].why));
  }
}

fs::path frameworks_prefix() { return node_modules().parent_path().parent_path() / "frameworks"; }

fs::path framework_modules() { return frameworks_prefix().parent_path() / "frameworks-js/node_modules"; }

fs::path newest_vitest_folder() {
  return frameworks_prefix().parent_path() / "newest-vitest/node_modules/.bin";
}

bool have_file(const fs::path& file) {
  return fs::exists(file) || skip(file.string() + " is not installed. Run scripts/setup");
}

}  // namespace reproof::testing
