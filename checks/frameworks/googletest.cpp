// GoogleTest. Details come before the result, and a summary repeats the failures.

#include "checks/frameworks/format.hpp"

namespace reproof::output {
namespace {

class GoogleTestFormat : public Format {
 public:
  LineUse read(const Line& line, CheckRecorder& out) override {
    std::string_view rest = line.body;
    // A test's own output may lack its last line end.
    if (!running_.empty() && !rest.starts_with('[')) {
      const size_t tag = std::min(rest.find("[       OK ] "), rest.find("[  FAILED  ] "));
      if (tag != npos && rest.substr(tag + kTagSize).starts_with(running_)) rest.remove_prefix(tag);
    }
    if (rest.size() >= kTagSize && rest.front() == '[' && rest[kTagSize - 2] == ']' &&
        read_tag(trim(rest.substr(1, kTagSize - 3)), rest.substr(kTagSize), out)) {
      return LineUse::Taken;
    }
    if (rest.ends_with(": Failure") && (eat_location(rest) || rest.starts_with("unknown file"))) {
      out.close();
      failing_ = true;
      return LineUse::Taken;
    }
    if (!failing_) return LineUse::None;
    if (running_.empty() && ++unowned_lines_ > kLongestUnownedFailure) failing_ = false;
    out.detail(line.body);
    out.message(line.body);
    return LineUse::Report;
  }

  /// A crash after a failed assertion leaves the test without a result.
  void finish(CheckRecorder& out) override {
    if (failing_ && !running_.empty()) out.record(running_, Outcome::Failed);
    failing_ = false;
    running_.clear();
  }

 private:
  bool read_tag(std::string_view tag, std::string_view text, CheckRecorder& out) {
    if (tag == "RUN") {
      finish(out);
      out.reset();
      running_ = text;
      return true;
    }
    if (is_any(tag, {"==========", "----------", "PASSED"})) return true;
    if (!is_any(tag, {"OK", "FAILED", "SKIPPED", "DISABLED"})) return false;
    const std::string_view name = before(before(text, " ("), ", where ");
    const bool is_result = name == running_ || text.ends_with(" ms)") || tag == "DISABLED";
    if (!is_result) return seen_result_;
    if (name != running_ && !running_.empty() && failing_) return false;
    out.record(name, tag == "OK" ? Outcome::Passed : tag == "FAILED" ? Outcome::Failed : Outcome::Skipped);
    seen_result_ = true;
    failing_ = false;
    unowned_lines_ = 0;
    running_.clear();
    return true;
  }

  static constexpr size_t kTagSize = 13;
  /// With --gtest_brief nothing announces a test, and nothing may ever end its details.
  static constexpr size_t kLongestUnownedFailure = 200;

  std::string running_;
  bool failing_ = false;
  bool seen_result_ = false;
  size_t unowned_lines_ = 0;
};

}  // namespace

std::unique_ptr<Format> googletest_format() { return std::make_unique<GoogleTestFormat>(); }

}  // namespace reproof::output
