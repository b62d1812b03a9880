#pragma once

#include <map>
#include <string>
#include <string_view>

#include "runner/workspace/source_file.hpp"

namespace reproof {

/// Chooses mtimes so that no build tool or cache mistakes one version of a file for another: each is newer
/// than every build output, and two versions of one size never share a whole second.
class Stamps {
 public:
  explicit Stamps(FileTime newest_output = {}) : newest_output_(newest_output) {}

  /// Tells of a version that tools may already have seen.
  void saw(const std::string& file, std::string_view bytes, FileTime mtime);
  /// The earliest safe mtime for this version. It may lie after `now`.
  FileTime next(const std::string& file, std::string_view bytes, FileTime now);

 private:
  struct Version {
    std::size_t digest = 0;
    FileTime mtime;
  };

  FileTime newest_output_;
  std::map<std::pair<std::string, std::size_t>, Version> latest_by_size_;
};

/// Sleeps until `stamp` is no longer in the future, for one second at most.
void wait_for_stamp(FileTime stamp);

}  // namespace reproof
