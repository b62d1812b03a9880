#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "project/project.hpp"
#include "project/source_file.hpp"
#include "project/tree_walk.hpp"

namespace reproof {

/// Chooses mtimes so that no cache mistakes one version of a file for another: two versions of one size never
/// share a whole second.
class Stamps {
 public:
  /// Tells of a version that tools may already have seen.
  void saw(const std::string& file, std::string_view bytes, FileTime mtime);
  /// The earliest safe mtime for this version. It may lie after `now`.
  FileTime next(const std::string& file, std::string_view bytes, FileTime now);

  /// A cache may still hold versions that the last run dated ahead of the clock. `save` notes how far a run
  /// went,
  /// and `follow_last_run` keeps a file's versions of this size after that.
  void save(const Project& project) const;
  void follow_last_run(const Project& project, const std::string& file, std::size_t size);

 private:
  struct Version {
    std::size_t digest = 0;
    FileTime mtime;
  };

  std::map<std::pair<std::string, std::size_t>, Version> latest_by_size_;
};

/// New mtimes, just before now and in the same order, for the files in `folders` that are dated in the
/// future. A build would take such an output as newer than any mutant. `targets` are left out, since they get
/// stamps. `also` sees every entry, which saves a second walk.
std::vector<std::pair<fs::path, FileTime>> present_dates(const std::vector<fs::path>& folders,
                                                         const std::set<fs::path>& targets,
                                                         const FileVisitor& also = {});

/// Sleeps until `stamp` is no longer in the future, for one second at most.
void wait_for_stamp(FileTime stamp);

}  // namespace reproof
