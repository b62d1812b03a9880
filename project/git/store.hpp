#pragma once

#include <map>
#include <string>
#include <vector>

#include "project/git/command.hpp"

namespace reproof {

struct Submodule;

/// The objects of a repository or of one of its submodules. File names are relative to its top.
struct ObjectStore {
  fs::path git_dir;
  /// Where the user has it checked out. The folder need not exist.
  fs::path top;

  [[nodiscard]] Command command(const std::vector<std::string>& arguments) const;
  [[nodiscard]] std::string git(const std::vector<std::string>& arguments) const;
  /// Where git keeps `name`, such as "objects", which linked work trees share.
  [[nodiscard]] fs::path path_of(const std::string& name) const;

  /// Those of `commit` that the user has cloned.
  [[nodiscard]] std::vector<Submodule> submodules(const std::string& commit) const;
  [[nodiscard]] std::map<std::string, std::string> read(const std::string& commit,
                                                        const std::vector<std::string>& files) const;
};

struct Submodule {
  std::string path;
  std::string commit;
  ObjectStore store;

  /// Throws, saying what to fetch, if the clone lacks the commit.
  void require_commit() const;
};

}  // namespace reproof
