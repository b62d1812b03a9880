// Loading and resolving are linear: ten times the cells, in a source ten times as long, should take about ten
// times as long.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "mutator/edit/mutant.hpp"
#include "mutator/fixture/fixture.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/temp_dir.hpp"
#include "support/text.hpp"

namespace {

using namespace reproof;

struct Shape {
  int fixtures;
  int cells_each;
  bool dead;
};

std::string guard(int n, bool drifted) {
  return fmt::format("if (request.size_{0} {1} limit_{0}) return refuse({0});", n, drifted ? ">=" : ">");
}

void write_project(const fs::path& root, const Shape& shape) {
  for (int file = 0; file < shape.fixtures; ++file) {
    std::string source;
    std::vector<std::string> cells;
    for (int n = 0; n < shape.cells_each; ++n) {
      source += fmt::format("  {}\n{:/<250}\n", guard(n, false), "");
      cells.push_back(fmt::format(R"({{"file": "{}.c", "find": "{}", "replace": "", "expectRed": "r"}})",
                                  file, guard(n, shape.dead)));
    }
    write_file(root / fmt::format("{}.c", file), source);
    write_file(root / fmt::format("{}.mutations.json", file),
               R"({"command": "true", "mutations": [)" + join(cells, ",\n") + "]}");
  }
}

double best_milliseconds(const Shape& shape) {
  const TempDir project;
  write_project(project.path(), shape);
  std::vector<double> times;
  for (int round = 0; round < 3; ++round) {
    const auto start = std::chrono::steady_clock::now();
    Sources sources(project.path());
    for (const fs::path& file : discover_fixtures(project.path())) {
      const Fixture fixture = load_fixture(project.path(), file);
      for (const Mutation& cell : fixture.mutations) {
        if (std::holds_alternative<Mutant>(resolve(cell, sources)) == shape.dead) {
          throw Error("the wrong result for " + cell.name);
        }
      }
    }
    times.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  return std::ranges::min(times);
}

void compare(std::string_view name, const Shape& small, const Shape& large) {
  const double before = best_milliseconds(small);
  const double after = best_milliseconds(large);
  fmt::print("{:<28}{:>9.0f} ms{:>11.0f} ms{:>8.1f}\n", name, before, after, after / before);
}

}  // namespace

int main() try {
  fmt::print("{:<28}{:>12}{:>14}{:>8}\n", "", "2,000 cells", "20,000 cells", "ratio");
  compare("one fixture, one source", {1, 2000, false}, {1, 20'000, false});
  compare("five cells a fixture", {400, 5, false}, {4000, 5, false});
  compare("one fixture, dead anchors", {1, 2000, true}, {1, 20'000, true});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
