#pragma once

#include <memory>
#include <string>
#include <vector>

#include "checks/frameworks/framework.hpp"
#include "checks/records/lines.hpp"

namespace reproof::output {

/// Offers each line of one stream to the formats.
class Parser {
 public:
  enum class Stream {
    Whole,
    /// The output of one CTest test, as it runs.
    Nested,
    /// The same, shown only because the test failed. Every line of it is new.
    Replayed,
  };

  Parser(TranscriptBuilder& builder, Stream stream, size_t attempt = 0);

  LineUse read(const LinePiece& piece);
  void finish();

  /// Adds the line that was just read to an outline.
  void outline(std::string_view line, Outline& out);
  void finish_outline(Outline& out);
  [[nodiscard]] InfraFailure any_cause() const { return recorder_.any_cause(); }
  [[nodiscard]] const std::string& first_failure() const { return recorder_.first_failure(); }

 private:
  LineUse offer(std::string_view text, bool continued);

  CheckRecorder recorder_;
  Stream stream_;
  std::vector<std::unique_ptr<Format>> formats_;
  /// Of the overlong line being read: who claimed it, and the end of its last piece.
  LineUse use_ = LineUse::None;
  std::string overlap_;
};

}  // namespace reproof::output
