#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace reproof::output {

/// Valid UTF-8 without terminal escapes, control characters other than tab and LF, or byte order marks.
std::string clean_text(std::string_view bytes);

/// A cleaned line without its end. An overlong line comes as several pieces.
struct LinePiece {
  std::string_view text;
  bool opens_line = true;
  bool ends_line = true;
};

/// Cuts a stream into lines at LF, CRLF or CR.
class LineSplitter {
 public:
  static constexpr size_t kLongestPiece = 64 * 1024;

  explicit LineSplitter(std::function<void(const LinePiece&)> sink) : sink_(std::move(sink)) {}

  void feed(std::string_view chunk);
  void finish();

 private:
  void hold(std::string_view bytes);
  void emit(std::string_view bytes, bool plain, bool ends_line);

  std::function<void(const LinePiece&)> sink_;
  std::string held_;
  bool after_cr_ = false;
  bool at_line_start_ = true;
};

}  // namespace reproof::output
