#include "smoke/checks.hpp"

#include <iostream>

#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof::smoke {
namespace {

/// Details may quote a child's output, whose lines must not be read as checks.
std::string one_line(std::string_view text) {
  constexpr size_t longest = 4000;
  return shortened(printable(replace_all(trim(text), "\n", " | ")), longest);
}

}  // namespace

Checks::Checks(std::string smoke_name) : Checks(std::move(smoke_name), std::cout) {}

Checks::Checks(std::string smoke_name, std::ostream& out) : smoke_name_(std::move(smoke_name)), out_(out) {}

bool Checks::check(const std::string& name, bool holds, std::string_view details) {
  if (name.empty() || one_line(name) != name) throw Error("a check's name must be one line of plain text");
  if (!names_.insert(name).second) throw Error("two checks are named " + shown(name));
  if (holds) {
    ++passed_;
    out_ << "  ok   " << name << '\n' << std::flush;
  } else {
    fail(name, details);
  }
  return holds;
}

bool Checks::check(const std::string& name, const Expect& expect) {
  return check(name, expect.problems().empty(), join(expect.problems(), "; "));
}

void Checks::scenario(std::string_view title, const std::function<void()>& body) {
  out_ << title << '\n' << std::flush;
  try {
    body();
  } catch (const std::exception& error) {
    fail("scenario aborted", error.what());
  }
}

int Checks::finish() {
  if (passed_ + failed_ == 0) fail("no check ran", "a smoke needs at least one");
  out_ << smoke_name_ << " finished: " << passed_ << " passed, " << failed_ << " failed\n" << std::flush;
  return failed_ == 0 ? 0 : 1;
}

void Checks::fail(std::string_view name, std::string_view details) {
  ++failed_;
  out_ << "  FAIL " << name << ": " << one_line(details) << '\n' << std::flush;
}

}  // namespace reproof::smoke
