#include "checks/frameworks/junit_stream.hpp"

#include <fmt/format.h>

#include "checks/records/line_steps.hpp"
#include "support/error.hpp"

namespace reproof::output {
namespace {

constexpr size_t kDeepestElement = 256;
constexpr size_t kLongestElement = 16 * TestCaseCutter::kLongestText;

}  // namespace

void TestCaseCutter::feed(std::string_view chunk) {
  for (const char c : chunk) {
    ++offset_;
    if (state_ == State::Tag) {
      read_tag(c);
    } else if (state_ != State::Text) {
      read_until(c, state_ == State::Comment ? "-->" : "]]>");
    } else if (c == '<') {
      state_ = State::Tag;
      tag_ = "<";
    } else {
      keep(c);
    }
  }
}

void TestCaseCutter::finish() const {
  if (state_ != State::Text || !open_.empty()) refuse("it ends inside an element");
  if (!has_root_) refuse("it has no element");
}

void TestCaseCutter::read_tag(char c) {
  if (c == quote_) {
    quote_ = 0;
  } else if (quote_ == 0 && (c == '"' || c == '\'')) {
    quote_ = c;
  } else if (quote_ != 0 && tag_.size() >= kLongestText) {
    return;
  }
  if (tag_.size() >= 2 * kLongestText) refuse("a tag does not end");
  tag_ += c;
  if (c == '>' && quote_ == 0) return end_tag();
  if (tag_.size() > 9 || tag_[1] != '!') return;
  if (tag_ == "<!--") state_ = State::Comment;
  if (tag_ == "<![CDATA[") state_ = State::Data;
  if (state_ == State::Data && !element_.empty()) element_ += tag_;
  if (state_ != State::Tag) tag_.clear();
}

/// `tag_` holds the last bytes.
void TestCaseCutter::read_until(char c, std::string_view end) {
  tag_ += c;
  if (tag_ == end) {
    if (state_ == State::Data && !element_.empty()) element_ += end;
    state_ = State::Text;
  } else if (tag_.size() == end.size()) {
    if (state_ == State::Data) keep(tag_.front());
    tag_.erase(0, 1);
  }
}

void TestCaseCutter::keep(char c) {
  if (!element_.empty() && ++text_size_ <= kLongestText && element_.size() < kLongestElement) element_ += c;
}

void TestCaseCutter::end_tag() {
  state_ = State::Text;
  text_size_ = 0;
  std::string_view name = std::string_view(tag_).substr(1);
  if (starts_with_any(name, {"?", "!"})) return;
  const bool closes = eat(name, "/");
  name = name.substr(0, name.find_first_of(" \t\r\n/>"));
  if (open_.empty() && !closes && !is_any(name, {"testsuites", "testsuite"})) {
    throw Error(fmt::format("the JUnit file opens with <{}>, not <testsuites> or <testsuite>",
                            printable(shortened(name, 40))));
  }
  has_root_ = true;
  if (element_.empty()) depth_ = open_.size();
  if (!element_.empty() || (!closes && name == "testcase")) element_ += tag_;
  if (element_.size() > 2 * kLongestElement) refuse("a test case does not end");
  if (closes) {
    if (open_.empty() || open_.back() != name) refuse("an end tag closes another element");
    open_.pop_back();
  } else if (!tag_.ends_with("/>")) {
    if (open_.size() >= kDeepestElement) refuse("it is nested too deeply");
    open_.emplace_back(name);
  }
  if (element_.empty() || open_.size() > depth_) return;
  sink_(element_);
  element_.clear();
}

void TestCaseCutter::refuse(std::string_view fault) const {
  throw Error(fmt::format("the JUnit file is not valid XML: {}, at byte {}", fault, offset_));
}

}  // namespace reproof::output
