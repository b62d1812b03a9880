#pragma once

// The files of a wire folder: a header line, then a line for each record. A record is its kind, words and
// numbers, set off by tabs. docs/relay-wire.md describes them.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/descriptor.hpp"

namespace reproof {

struct RecordFormat {
  std::string_view header;
  std::string_view extension;
  /// What is lost if the file cannot be written.
  std::string_view content;
};

class RecordLine {
 public:
  explicit RecordLine(std::string_view line);

  /// Whether it has this shape. Once true, its parts can be read.
  bool is(std::string_view kind, size_t words, size_t numbers);
  [[nodiscard]] std::string word(size_t n) const;
  [[nodiscard]] std::uint64_t number(size_t n) const { return numbers_[n]; }

 private:
  std::vector<std::string_view> fields_;
  std::vector<std::uint64_t> numbers_;
};

/// None if the folder is missing.
std::vector<std::filesystem::path> record_files(const std::filesystem::path& dir, const RecordFormat& format);

/// Calls `take` for each record, but for a torn last one. Throws an Error for a file of another version, or
/// if `take` returns false.
void read_records(const std::filesystem::path& file, const RecordFormat& format,
                  const std::function<bool(RecordLine&)>& take);

/// Appends the text, with `%` and control bytes percent-encoded, and a tab.
void append_field(std::string& out, std::string_view text);

/// A file under a new name in `dir`. If a write fails, it removes the file, which would now lack records,
/// throws an Error, and writes nothing from then on.
class RecordFile {
 public:
  RecordFile(const std::filesystem::path& dir, const RecordFormat& format);

  [[nodiscard]] bool exists() const { return static_cast<bool>(file_); }
  /// Creates the file, or replaces all of its records at once.
  void replace(std::string_view lines);
  /// The lines outlive a SIGKILL.
  void append(std::string_view lines);

 private:
  void attempt(const std::function<void()>& write);

  std::filesystem::path path_;
  RecordFormat format_;
  Descriptor file_;
  bool failed_ = false;
};

}  // namespace reproof
