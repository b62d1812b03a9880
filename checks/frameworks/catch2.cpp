// The console reporter of Catch2 2 and 3. A header names the test and its sections, wrapped at 80 columns.

#include <string>
#include <utility>
#include <vector>

#include "checks/frameworks/format.hpp"

namespace reproof::output {
namespace {

constexpr size_t kMostWrappedLines = 6;

/// A line may have been broken at a space or inside a word. Takes the reading that holds the most of a label.
std::string unwrapped(const std::vector<std::string>& lines, const MultiStringFinder& labels) {
  std::string best;
  size_t best_score = 0;
  for (size_t glued = 0; !lines.empty() && glued < size_t{1} << (lines.size() - 1); ++glued) {
    std::string text = lines.front();
    for (size_t i = 1; i < lines.size(); ++i) text += ((glued >> (i - 1)) % 2 == 1 ? "" : " ") + lines[i];
    size_t score = 1;
    labels.find(text, [&](size_t label, size_t) { score += labels.words()[label].size(); });
    if (score > best_score) {
      best = std::move(text);
      best_score = score;
    }
  }
  return best;
}

/// `test cases: 3 | 1 failed | 2 failed as expected`. Only this tells a `[!mayfail]` test from another.
bool counts_a_failure(std::string_view line) {
  return opens(line, "test cases: ") && (line.ends_with(" failed") || contains(line, " failed |"));
}

class Catch2Format : public Format {
 public:
  LineUse read(const Line& line, CheckRecorder& out) override {
    if (line.body.ends_with(" host application.")) announced_ = true;
    if (counts_a_failure(line.body)) out.builder().confirm_failures();
    if (line.indent == 0 && is_rule(line.body, '-')) return read_rule(out);
    if (state_ == State::Header) return read_header(line, out);
    if (state_ == State::AfterHeader && !line.body.empty()) {
      state_ = State::Outside;
      if (is_digit(line.body.back()) && contains(line.body, ":")) return LineUse::Taken;
    }
    if (line.indent == 0 && is_rule(line.body, '.') && !candidate_.empty()) {
      out.reset();
      name_ = std::exchange(candidate_, "");
      return LineUse::Taken;
    }
    if (name_.empty()) return LineUse::None;
    if (line.indent == 0 && read_assertion(line.body, out)) return LineUse::Taken;
    if (state_ == State::Assertion) return read_details(line, out);
    return LineUse::None;
  }

 private:
  enum class State { Outside, Header, AfterHeader, Assertion };

  LineUse read_rule(CheckRecorder& out) {
    if (state_ != State::Header || lines_.empty()) {
      state_ = State::Header;
      candidate_.clear();
      lines_.clear();
      return LineUse::None;
    }
    end_component(out);
    state_ = State::AfterHeader;
    return LineUse::Taken;
  }

  /// Other programs draw such rules too, so header lines are hidden only once Catch2 has announced itself.
  LineUse read_header(const Line& line, CheckRecorder& out) {
    if (line.indent == 2 && !lines_.empty()) end_component(out);
    if (line.body.empty() || lines_.size() >= kMostWrappedLines || candidate_.size() > 4096) {
      state_ = State::Outside;
      candidate_.clear();
      return LineUse::None;
    }
    lines_.emplace_back(line.body.substr(0, 512));
    return announced_ ? LineUse::Taken : LineUse::None;
  }

  void end_component(const CheckRecorder& out) {
    candidate_ += (candidate_.empty() ? "" : " > ") + unwrapped(lines_, out.builder().finder());
    lines_.clear();
  }

  bool read_assertion(std::string_view text, CheckRecorder& out) {
    if (!ends_with_any(text,
                       {": FAILED:", ": PASSED:", ": SKIPPED:", ": FAILED - but was ok:", ": warning:"})) {
      return false;
    }
    out.close();
    failed_ = text.ends_with(": FAILED:");
    if (!text.ends_with(": warning:")) {
      out.open(name_, failed_                      ? Outcome::Failed
                      : text.ends_with("SKIPPED:") ? Outcome::Skipped
                                                   : Outcome::Passed);
      out.note_forgivable();
    }
    state_ = State::Assertion;
    interrupted_ = false;
    lines_.clear();
    return true;
  }

  LineUse read_details(const Line& line, CheckRecorder& out) {
    if (line.indent == 0 && !line.body.empty()) {
      if (!starts_with_any(line.body, {"with ", "due to ", "explicitly ", "because "})) {
        state_ = State::Outside;
        if (is_rule(line.body, '=')) name_.clear();
        return LineUse::None;
      }
      // Messages in scope when something else went wrong say nothing of their assertion.
      interrupted_ = line.body.starts_with("due to ");
      lines_.clear();
    }
    if (!failed_) return LineUse::Taken;
    out.detail(line.body);
    if (interrupted_) return LineUse::Report;
    if (line.indent == 0) return LineUse::Taken;
    if (lines_.size() >= kMostWrappedLines) lines_.erase(lines_.begin());
    lines_.emplace_back(line.body.substr(0, 512));
    for (auto first = lines_.begin(); first != lines_.end(); ++first) {
      out.message(unwrapped({first, lines_.end()}, out.builder().finder()));
    }
    if (line.text.size() < kShortestWrappedLine) lines_.clear();
    return LineUse::Taken;
  }

  static constexpr size_t kShortestWrappedLine = 50;

  State state_ = State::Outside;
  bool announced_ = false;
  /// The latest header, until the dotted rule below it confirms it.
  std::string candidate_;
  std::string name_;
  /// The wrapped lines of the name or message being read.
  std::vector<std::string> lines_;
  bool failed_ = false;
  bool interrupted_ = false;
};

}  // namespace

std::unique_ptr<Format> catch2_format() { return std::make_unique<Catch2Format>(); }

}  // namespace reproof::output
