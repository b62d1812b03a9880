#pragma once
// The file that `--resume` reads: a line with its version, then one record to a line, each with a checksum.

#include <map>
#include <string>
#include <vector>

#include "project/files/snapshot.hpp"
#include "runner/plan/settings.hpp"
#include "runner/schedule/saved_results.hpp"

namespace reproof {

struct SavedRun {
  Settings settings;
  FileStamps files;
  /// Ignored files and folders that the suite was seen to write in place.
  std::vector<std::string> written;
  /// By id.
  std::map<std::string, SavedCell> cells;
};

/// A whole file. The lines below may be appended to it.
std::string render_saved_run(const SavedRun& run);
std::string cell_line(const std::string& id, const SavedCell& cell);
/// Sets `is_settled` of cells that came before.
std::string standing_line(const std::vector<std::string>& ids, bool is_settled);
std::string written_line(const std::vector<std::string>& written);

/// A torn last line is dropped. Throws an Error for any other damage, or another version.
SavedRun parse_saved_run(std::string_view text);

}  // namespace reproof
