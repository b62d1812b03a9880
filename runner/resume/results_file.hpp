#pragma once
// The file that `--resume` reads: a line with its version, then one record to a line, each with a checksum.

#include <map>
#include <string>
#include <vector>

#include "runner/grading/grade.hpp"
#include "runner/plan/settings.hpp"
#include "project/files/snapshot.hpp"

namespace reproof {

/// What the trials of one cell showed. The verdict is made afresh from them.
struct SavedCell {
  /// What the baseline showed for this cell; the trials were read against that.
  std::string baseline;
  std::vector<Trial> trials;
  Milliseconds duration{0};
  std::string log;
  /// No run that was still to come could have put it in doubt.
  bool is_settled = false;
};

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
