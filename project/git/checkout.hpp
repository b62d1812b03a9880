#pragma once

#include "project/git/repository.hpp"
#include "project/git/store.hpp"
#include "project/scratch.hpp"
#include "support/janitor.hpp"

namespace reproof {

/// A commit's files, with those of the submodules that the user has cloned, in a temporary repository outside
/// the project. It borrows the project's objects and tags, and is on no list of the project's. It is removed
/// however this process ends.
class Checkout {
 public:
  Checkout(const Repository& repository, const std::string& commit);

  /// Its root is the same subfolder as the user's. That is empty if the commit lacks it.
  [[nodiscard]] const Project& project() const { return project_; }
  /// A folder that is outside the checkout and goes with it.
  [[nodiscard]] fs::path spare_dir() const { return scratch_.path() / "spare"; }

  /// Makes these files and folders as they are in `other`, down to their modes, links and removals. Nothing
  /// may have run there yet.
  void take_files(const Checkout& other, const std::vector<std::string>& paths) const;

 private:
  ObjectStore store_;
  std::string commit_;
  std::optional<CleanupOnDeath> cleanup_;
  Scratch scratch_;
  Project project_;
};

}  // namespace reproof
