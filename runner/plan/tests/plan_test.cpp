#include "runner/plan/plan.hpp"

#include "support/temp_dir.hpp"
#include "testing/catch.hpp"

using namespace reproof;

TEST_CASE("a plan keeps few of a mutant's many splices, and still builds them all") {
  const TempDir root;
  write_file(root.path() / "data.txt", std::string(5000, 'a'));
  const std::vector<Fixture> fixtures{
      {.mutations = {
           {.edits = {{.file = "data.txt", .find = "a", .replace = "b", .allow_multiple = true}}}}}};
  const Plan plan = make_plan(root.path(), fixtures, {});
  CHECK(plan.cells[0].mutant()->changes[0].splices.capacity() < 500);
  write_file(root.path() / "data.txt", "edited since");
  CHECK(mutated_bytes(plan.mutant_to_build(plan.cells[0]).changes[0]) == std::string(5000, 'b'));
}
