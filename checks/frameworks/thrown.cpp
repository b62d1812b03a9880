// Uncaught assertions and errors, as Node, Python, Java, Go, Rust, C and C++ print them.

#include "checks/frameworks/framework.hpp"
#include "checks/records/infra_failure.hpp"

namespace reproof::output {
namespace {

class ThrownFormat : public Format {
 public:
  LineUse read(const Line& line, CheckRecorder& out) override {
    std::optional<Thrown> thrown;
    if (after_panic_) {
      thrown = Thrown{Origin::Assertion, line.body};
      after_panic_ = false;
    } else if (is_rust_panic(line.body)) {
      after_panic_ = true;
      return LineUse::Taken;
    } else {
      thrown = parse_thrown(line.body);
    }
    if (!thrown) return LineUse::None;
    record_thrown(line.body, *thrown, out);
    return LineUse::Report;
  }

 private:
  bool after_panic_ = false;
};

}  // namespace

void record_thrown(std::string_view body, const Thrown& thrown, CheckRecorder& out) {
  out.close();
  if (thrown.origin) {
    out.builder().add(
        {.name = std::string(thrown.message), .origin = *thrown.origin, .cause = infra_failure_in(body)});
  }
  // A label may quote more of the line than its message.
  out.builder().finder().find(body, [&](size_t word_index, size_t at) {
    if (at == 0 && contains(out.builder().finder().words()[word_index], "Error")) {
      out.builder().add_unknown(body, word_index, true);
    }
  });
}

bool is_rust_panic(std::string_view body) {
  return body.starts_with("thread '") && body.ends_with(':') && contains(body, " panicked at ");
}

const Framework thrown_framework{.make_format = make_format<ThrownFormat>};

}  // namespace reproof::output
