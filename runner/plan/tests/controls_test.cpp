#include "runner/plan/controls.hpp"

#include "testing/catch.hpp"

using namespace reproof;

TEST_CASE("a control must lie wholly where the survivor does") {
  const auto a = std::make_shared<const Source>(Source{"a"});
  const auto b = std::make_shared<const Source>(Source{"b"});
  const Fixture fixture;
  const Fixture another;
  const Mutation mutation{.command = "t"};
  const Mutation other_command{.command = "u"};
  const Mutation other_build{.build = "b", .command = "t"};
  const auto lines = [](size_t first, size_t last) { return Splice{.first_line = first, .last_line = last}; };
  const auto cell = [&](std::vector<FileChange> changes) {
    return Cell{&fixture, &mutation, Mutant{std::move(changes)}};
  };
  const Cell survivor = cell({{a, {lines(5, 6)}}});

  CHECK(evidence_from(cell({{a, {lines(6, 6)}}}), survivor) == Evidence::ControlLine);
  CHECK(evidence_from(cell({{a, {lines(6, 9)}}}), survivor) == Evidence::ControlFile);
  CHECK(evidence_from(cell({{a, {lines(5, 5), lines(9, 9)}}}), survivor) == Evidence::ControlFile);
  CHECK(evidence_from(cell({{a, {lines(5, 6)}}, {b, {lines(1, 1)}}}), survivor) == Evidence::None);
  CHECK(evidence_from({&another, &mutation, survivor.resolved}, survivor) == Evidence::None);
  CHECK(evidence_from({&fixture, &other_command, survivor.resolved}, survivor) == Evidence::None);
  CHECK(evidence_from({&fixture, &other_build, survivor.resolved}, survivor) == Evidence::None);
  const Cell dead{&fixture, &mutation, MutantProblem()};
  CHECK(evidence_from(dead, survivor) == Evidence::None);
  CHECK(evidence_from(survivor, dead) == Evidence::None);
}
