#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "mutator/edit/mutant.hpp"
#include "mutator/edit/text_index.hpp"

namespace reproof {

/// Each CRLF becomes LF.
std::string with_lf(std::string_view text);

enum class Overlap { Counts, Skipped };

/// A source as anchors see it: every line ends in LF, whatever the checkout did. Lines count from 0, and
/// offsets are into `text()`.
class SourceText {
 public:
  explicit SourceText(std::shared_ptr<const Source> source);

  [[nodiscard]] const std::shared_ptr<const Source>& source() const { return source_; }
  [[nodiscard]] std::string_view text() const { return folded_.empty() ? source_->bytes : folded_; }

  /// The first `most` offsets of `needle`, which is not empty.
  std::vector<std::size_t> find(std::string_view needle, Overlap overlap, std::size_t most);

  /// A final line end starts no further line.
  [[nodiscard]] std::size_t line_count() const;
  [[nodiscard]] std::size_t line_at(std::size_t offset) const;
  /// Without its line end.
  [[nodiscard]] std::string_view line(std::size_t index) const;
  /// As the source has it. A last line without one takes that of the line before.
  [[nodiscard]] std::string_view line_end(std::size_t index) const;
  /// The matching offset in the source's bytes; that of a CRLF's LF is before its CR.
  [[nodiscard]] std::size_t source_offset(std::size_t offset) const;

 private:
  std::shared_ptr<const Source> source_;
  /// Empty if the source has no CRLF.
  std::string folded_;
  /// The offset of each LF, and of each that followed a CR.
  std::vector<std::uint32_t> line_feeds_;
  std::vector<std::uint32_t> folds_;
  std::size_t searches_ = 0;
  std::unique_ptr<TextIndex> index_;
};

}  // namespace reproof
