#pragma once

#include <functional>

#include "commands/authoring/anchor.hpp"
#include "mutator/fixture/fixture.hpp"
#include "project/project.hpp"
#include "reports/progress.hpp"

namespace reproof::authoring {

/// Calls `work` while no run has a mutant in the tree, after recovering from a dead one.
void with_clean_tree(const Project& project, Progress& progress, const std::function<void()>& work);

/// The project's only fixture, or else the only one that has a cell in `target`. Throws if that leaves no
/// choice or several.
fs::path choose_fixture(const fs::path& root, const std::string& target);

/// The settings of `fixture` with only these cells. Throws if that is no sound fixture.
Fixture trial_fixture(const fs::path& root, const fs::path& fixture, const std::vector<NewCell>& cells);

/// Appends `cell` atomically. Throws if it is faulty, or the fixture has it already.
void add_to_fixture(const fs::path& root, const fs::path& fixture, const NewCell& cell);

/// Throws if the file exists.
void create_fixture(const fs::path& root, const fs::path& fixture, const std::string& text);

/// The commands that grade a fixture and add to it. They name one that they would not find by themselves.
struct NextSteps {
  std::string run;
  std::string add;
};

NextSteps next_steps(const fs::path& root, const fs::path& fixture);

}  // namespace reproof::authoring
