#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checks/frameworks/inquiry.hpp"
#include "support/environment.hpp"
#include "support/files.hpp"

namespace reproof {

/// What to look for in a suite's output.
struct OutputQuery {
  /// Each `expectRed` that a reading will be asked for.
  std::vector<std::string> labels;
  std::vector<std::string> completion_markers;
  /// A multiline JavaScript pattern. Without one, a mark is a ✓ that opens a line, or a reported pass.
  std::optional<std::string> progress_pattern;
};

/// Throws an Error that shows the fault, if `pattern` cannot be compiled.
void validate_progress_pattern(const std::string& pattern);

/// Gives a file's bytes in pieces, and nothing if a suite has put anything else in its place.
void stream_regular_file(const fs::path& file, const std::function<void(std::string_view)>& take);

/// The variables that have frameworks write their results into new, empty folders below `folder`. One that is
/// set already is left out.
Environment result_file_variables(const fs::path& folder, const Environment& own);

/// All that grading needs of one run's output, in bounded memory. Immutable, so threads may share it.
struct Transcript;

/// Reads a suite's merged stdout and stderr as it streams. Cheap to construct.
class TranscriptReader {
 public:
  explicit TranscriptReader(const OutputQuery& query);
  ~TranscriptReader();

  /// The result does not depend on where the chunks are cut.
  void feed(std::string_view chunk);
  /// When the next chunks arrived, in milliseconds since 1970.
  void set_time(std::int64_t time);

  // These follow the last chunk.

  /// Gives a file's bytes, in pieces, to its argument.
  using FileSource = std::function<void(const std::function<void(std::string_view)>&)>;
  /// Adds the checks of a JUnit XML results file. Throws an Error if it is not one.
  void feed_junit(const FileSource& file);
  /// Adds the results that the plug-ins wrote in a project at `root`.
  void feed_plugin_results(const FileSource& file, const std::string& root);
  /// Adds the files that frameworks wrote for `result_file_variables(folder)`.
  void feed_result_files(const fs::path& folder);
  /// The relay refused a wait for this rule, or its count.
  void add_refusal(std::string rule, std::int64_t time);
  /// Asks the frameworks what their consoles left open.
  void settle_doubts(const TrialAccess& access);

  /// Of the checks whose reports are complete. It changes with the next `feed`.
  [[nodiscard]] const Transcript& so_far() const;
  std::shared_ptr<const Transcript> finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace reproof
