#include "checks/programs.hpp"

#include <fmt/format.h>

#include <span>

#include "checks/records/line_steps.hpp"

namespace reproof::regress {
namespace {

using namespace output;

/// For `Running unittests src/lib.rs (target/debug/deps/m-81c9f5d7)`. The hash differs between revisions, and
/// every crate of a workspace has a `src/lib.rs`.
std::optional<std::string> cargo_prefix(std::string_view line) {
  if (!eat_blanks(line) || !eat(line, "Running ") || !contains(line, ".rs (") || !line.ends_with(')'))
    return std::nullopt;
  const bool is_unit = eat(line, "unittests ");
  const std::string_view source = before(line, " (");
  if (!is_unit) return fmt::format("{}::", source);
  const std::string_view program = line.substr(line.find_last_of("/(") + 1);
  return fmt::format("{}/{}::", program.substr(0, program.rfind('-')), source);
}

}  // namespace

void TestPrograms::read(std::string_view line) {
  if (!first_of_package_ && starts_with_any(line, {"=== RUN ", "--- PASS: ", "--- FAIL: ", "--- SKIP: "})) {
    first_of_package_ = records_.size();
    next();
  } else if (const auto package = closed_go_package(line)) {
    for (TestRecord& record : std::span(records_).subspan(first_of_package_.value_or(records_.size())))
      record.program.prefix = fmt::format("{}.", *package);
    first_of_package_.reset();
    next();
  } else if (auto prefix = cargo_prefix(line)) {
    next();
    current_.prefix = std::move(*prefix);
  } else if (opens(line, "test result: ") || opens_googletest_program(line) || opens_pytest_session(line) ||
             is_catch2_total(line) || opens(line, "[doctest] test cases: ")) {
    next();
  }
}

}  // namespace reproof::regress
