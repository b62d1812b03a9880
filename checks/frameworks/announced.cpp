// `Testing name: OK` or `FAILED`, as JsonCpp's runner prints it. The details of all failures come at the end.

#include "checks/frameworks/framework.hpp"

namespace reproof::output {
namespace {

class AnnouncedFormat : public Format {
 public:
  [[nodiscard]] bool explains_later() const override { return true; }

  LineUse read(const Line& line, CheckRecorder& out) override {
    std::string_view text = line.body;
    if (eat(text, "Testing ")) {
      const bool passed = text.ends_with(": OK");
      if (!passed && !text.ends_with(": FAILED")) return LineUse::None;
      out.reset();
      out.record(text.substr(0, text.rfind(':')), passed ? Outcome::Passed : Outcome::Failed);
      return LineUse::Taken;
    }
    if (text.ends_with(" test failure:") && eat(text, "* Detail of ")) {
      out.open(before(text, " test failure:"), Outcome::Failed);
      in_details_ = true;
      return LineUse::Taken;
    }
    in_details_ = in_details_ && out.is_open() && !text.ends_with(" failure(s))");
    if (!in_details_) return LineUse::None;
    out.detail(text);
    return LineUse::Report;
  }

 private:
  bool in_details_ = false;
};

}  // namespace

const Framework announced_framework{.make_format = make_format<AnnouncedFormat>};

}  // namespace reproof::output
