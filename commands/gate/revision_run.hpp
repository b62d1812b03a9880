#pragma once

#include "project/git/checkout.hpp"
#include "project/source_file.hpp"
#include "runner/run.hpp"
#include "support/environment.hpp"

namespace reproof {

struct RevisionRequest {
  /// "base" or "head", for messages and the logs' names.
  std::string side;
  std::vector<Fixture> fixtures;
  /// Build folders of the other side, as fixtures write them, beside those that `fixtures` name.
  std::vector<std::string> other_outputs;
  /// Those that the other side was seen to build in.
  std::vector<fs::path> other_builds;
  RunOptions options;
};

struct RevisionResult {
  /// Its commands read as the fixtures wrote them, and its logs are in the user's project.
  Report report;
  /// Why a fixture was not run, by its path.
  std::map<std::string, std::string> obstacles;
  /// The other fixtures, and the variables that differed, as they led to the checkout.
  std::vector<Fixture> fixtures;
  Environment variables;
};

/// Grades fixtures in a checkout, after their `setup` and apart from the user's tree and build folders.
RevisionResult run_revision(const Project& user, const Checkout& checkout, RevisionRequest request,
                            Progress& progress);

}  // namespace reproof
