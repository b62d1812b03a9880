#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace reproof::output {

/// Cuts a JUnit file into its `<testcase>` elements as it streams. A strict XML parser would refuse the
/// terminal escapes and stray bytes that real files hold.
class TestCaseCutter {
 public:
  /// Text beyond this in one element, or in one tag, is dropped.
  static constexpr std::size_t kLongestText = 256 * 1024;

  explicit TestCaseCutter(std::function<void(std::string_view element)> sink) : sink_(std::move(sink)) {}

  /// Both throw an Error if the file is not JUnit XML.
  void feed(std::string_view chunk);
  void finish() const;

 private:
  enum class State { Text, Tag, Comment, Data };

  void read_tag(char c);
  void end_tag();
  void read_until(char c, std::string_view end);
  void keep(char c);
  [[noreturn]] void refuse(std::string_view fault) const;

  std::function<void(std::string_view)> sink_;
  State state_ = State::Text;
  std::string tag_;
  char quote_ = 0;
  std::vector<std::string> open_;
  bool has_root_ = false;
  /// The test case so far, and how many elements are open around it. Empty outside one.
  std::string element_;
  std::size_t depth_ = 0;
  /// Since the last tag.
  std::size_t text_size_ = 0;
  std::size_t offset_ = 0;
};

}  // namespace reproof::output
