// Uncaught assertions and errors, as Node, Python, Java, Go, Rust, C and C++ print them.

#include "checks/frameworks/format.hpp"
#include "checks/records/infra_failure.hpp"

namespace reproof::output {
namespace {

bool is_raised_by_language(std::string_view type) {
  return is_any(type, {"TypeError", "ReferenceError", "SyntaxError", "RangeError", "NameError", "KeyError",
                       "IndexError", "AttributeError", "ImportError", "ModuleNotFoundError", "OSError",
                       "UnboundLocalError", "FileNotFoundError", "IndentationError"});
}

/// glibc's "Assertion `ok && "message"' failed."
std::optional<Thrown> parse_c_assertion(std::string_view body) {
  if (!body.ends_with("' failed.") || !contains(body, ": Assertion `")) return std::nullopt;
  std::string_view condition = body.substr(body.find(": Assertion `") + 13);
  condition = condition.substr(0, condition.rfind("' failed."));
  const size_t open = condition.starts_with("(\"") ? 1
                      : condition.ends_with('"')   ? condition.rfind('"', condition.size() - 2)
                      : condition.starts_with('"') ? 0
                                                   : npos;
  return Thrown{Origin::Assertion, open == npos ? condition : before(condition.substr(open + 1), "\"")};
}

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

std::optional<Thrown> parse_thrown(std::string_view body) {
  if (!contains(body, ":")) return std::nullopt;
  if (const auto assertion = parse_c_assertion(body)) return assertion;
  eat_any(body, {"Uncaught ", "Exception in thread \"main\" "});
  std::string_view rest = body;
  Thrown thrown{.origin = Origin::Error};
  if (eat_any(rest, {"Assertion failed:", "assertion failed:"})) {
    thrown.origin = Origin::Assertion;
  } else if (!eat_any(rest, {"what():", "panic:"})) {
    eat_while(rest, [](char c) { return is_word(c) || c == '.'; });
    const std::string_view type = last_component(body.substr(0, body.size() - rest.size()));
    if (!ends_with_any(type, {"Error", "Exception", "Failure", "Failed"})) return std::nullopt;
    if (rest.starts_with(" [") && contains(rest, "]:")) rest.remove_prefix(rest.find("]:") + 1);
    if (!eat(rest, ":")) return std::nullopt;
    if (contains(type, "Assert")) thrown.origin = Origin::Assertion;
    if (is_raised_by_language(type)) thrown.origin.reset();
  }
  rest = trim(rest);
  if (eat_any(rest, {"check failed: ", "Check failed: ", "assertion failed: ", "Assertion failed: ",
                     "ASSERTION FAILED: "})) {
    thrown.origin = Origin::Assertion;
  }
  thrown.message = rest;
  if (const auto marked = parse_marked(thrown.message); marked && marked->outcome == Outcome::Failed) {
    thrown = {Origin::Assertion, marked->text};
  }
  return thrown;
}

std::unique_ptr<Format> thrown_format() { return std::make_unique<ThrownFormat>(); }

}  // namespace reproof::output
