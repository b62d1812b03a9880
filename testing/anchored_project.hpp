#pragma once

#include <string>
#include <utility>
#include <vector>

#include "mutator/edit/mutant.hpp"
#include "mutator/fixture/fixture.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/temp_dir.hpp"
#include "testing/catch.hpp"

namespace reproof::mutator_tests {

/// The keys of a sound cell, without braces.
inline const std::string sound_cell = R"("file": "a.c", "find": "x", "replace": "y", "expectRed": "red")";

/// A fixture with `top`, which ends in a comma, before the usual keys.
inline std::string fixture_with(const std::string& top, const std::string& cell = sound_cell) {
  return "{" + top + R"("command": "t", "mutations": [{)" + cell + "}]}";
}

/// A throwaway project, with room beside it for files that lie outside.
struct ScratchProject {
  TempDir outside;
  fs::path root = outside.path() / "project";

  ScratchProject() { fs::create_directory(root); }

  void write(const std::string& file, std::string_view bytes) const { write_file(root / file, bytes); }

  void sh(const std::string& line) const {
    const Captured result = capture(shell(line, root));
    INFO(line << ": " << result.errors);
    REQUIRE(result.status.success());
  }

  [[nodiscard]] Fixture load(const std::string& json, const FixtureDefaults& defaults = {}) const {
    write("f.json", json);
    return load_fixture(root, "f.json", defaults);
  }

  [[nodiscard]] std::variant<Mutant, MutantProblem> attempt(std::vector<Edit> edits) const {
    Sources sources(root);
    return resolve(Mutation{.edits = std::move(edits)}, sources);
  }

  [[nodiscard]] Mutant mutant(std::vector<Edit> edits) const {
    const auto resolved = attempt(std::move(edits));
    if (const auto* refusal = std::get_if<MutantProblem>(&resolved)) FAIL(refusal->message);
    return std::get<Mutant>(resolved);
  }

  [[nodiscard]] MutantProblem problem(std::vector<Edit> edits) const {
    const auto resolved = attempt(std::move(edits));
    REQUIRE(std::holds_alternative<MutantProblem>(resolved));
    return std::get<MutantProblem>(resolved);
  }
};

}  // namespace reproof::mutator_tests
