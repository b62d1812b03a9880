#include "checks/frameworks/completeness.hpp"

#include <fmt/format.h>

#include "checks/records/line_steps.hpp"
#include "support/number.hpp"

namespace reproof::regress {
namespace {

using namespace output;

bool is_fail_fast_flag(std::string_view word) {
  if (ends_with_any(word, {"=0", "=false"})) return false;
  return is_any(before(word, "="),
                {"-failfast", "-test.failfast", "--failfast", "--fail-fast", "--gtest_fail_fast", "--bail",
                 "--abort", "--abortx", "--abort-after", "--stop-on-failure"}) ||
         (eat(word, "GTEST_FAIL_FAST=") && !word.empty());
}

/// `f` in `-vf`.
bool has_short_flag(std::string_view word, char flag) {
  return word.size() <= 4 && eat(word, "-") && std::ranges::all_of(word, is_letter) &&
         word.find(flag) != npos;
}

bool opens_cargo_program(std::string_view line) {
  return eat(line, "running ") && eat_digits(line) && is_any(line, {" test", " tests"});
}

/// For Jest's `Test Suites: 1 failed, 1 skipped, 1 of 5 total`, whose first figure before `total` omits
/// skips.
bool leaves_suites_out(std::string_view line) {
  const std::size_t of = line.rfind(" of ");
  if (of == npos) return false;
  std::uint64_t known = 0;
  for (const std::string_view part : split(line.substr(line.find(':') + 1), ',')) {
    if (contains(part, " of ") || part.ends_with(" skipped")) known += leading_number(trim(part)).value_or(0);
  }
  return known < leading_number(line.substr(of + 4));
}

std::string told_to_stop(std::string_view flag) {
  return fmt::format("the suite stops at a failure, since it has {}; run it without that", flag);
}

}  // namespace

bool opens_googletest_program(std::string_view line) { return opens(line, "[==========] Running "); }

bool opens_pytest_session(std::string_view line) {
  return opens(line, "=") && contains(line, "= test session starts =");
}

bool is_catch2_total(std::string_view line) {
  return starts_with_any(line, {"test cases: ", "All tests passed ("});
}

std::optional<std::string_view> closed_go_package(std::string_view line) {
  if (!eat_any(line, {"ok  \t", "FAIL\t"}) || !contains(line, "\t")) return std::nullopt;
  const std::string_view package = before(line, "\t");
  line.remove_prefix(package.size() + 1);
  const bool is_timed = eat_digits(line) && eat(line, ".") && eat_digits(line) && eat(line, "s");
  return is_timed || line.starts_with("(cached)") ? std::optional(package) : std::nullopt;
}

void CompletenessReader::read_command(std::string_view line) {
  has_steps_ = has_steps_ || contains(line, "&&");
  std::string plain = replace_all(replace_all(replace_all(line, "\\\n", " "), "\n", ";"), ";", " ; ");
  std::ranges::replace_if(plain, [](char c) { return contains("\t'\"()", {&c, 1}); }, ' ');
  char short_flag = 0;
  for (std::string_view word : split(plain, ' ')) {
    eat(word, "GOFLAGS=");
    if (is_fail_fast_flag(word) || (short_flag != 0 && has_short_flag(word, short_flag)))
      note_stop(told_to_stop(word));
    if (is_any(word, {"-a", "-x"})) catch2_flag_ = word;
    if (word == "unittest") short_flag = 'f';
    if (ends_with_any(word, {"mocha", "jest"})) short_flag = 'b';
    if (is_any(word, {"&&", "||", "|", ";"})) {
      short_flag = 0;
      catch2_flag_.clear();
    }
  }
}

void CompletenessReader::read(std::string_view line) {
  read_ctest(line);
  if (ctest_is_running_) return;
  read_go(line);
  read_cargo(line);
  read_others(line);
}

Completeness CompletenessReader::finish() {
  begin_program("");
  end_ctest();
  if (cargo_gave_up_)
    note_stop("cargo stopped at the first test program that failed; give it --no-fail-fast");
  completeness_.shows_end = completeness_.shows_end && !has_steps_;
  return std::move(completeness_);
}

/// Its closing total counts only the tests that ran, but each result is numbered: `2/3 Test #2: name`.
void CompletenessReader::read_ctest(std::string_view line) {
  line = trim(line);
  std::string_view rest = line;
  if (eat(rest, "Start") && eat_blanks(rest) && eat_digits(rest) && eat(rest, ": ")) ctest_is_running_ = true;
  rest = line;
  if (!ctest_is_running_) return;
  if (const std::size_t at = line.find("Test "); at != npos && line.ends_with(" sec")) {
    // With --repeat, a result may lack its `2/3`.
    std::string_view number = trim(line.substr(at + 4));
    if (eat(number, "#")) ctest_results_.insert(leading_number(number).value_or(0));
  }
  if (!eat_digits(rest)) return;
  if (rest.starts_with("% tests passed")) {
    end_ctest();
    completeness_.shows_end = true;
  } else if (eat(rest, "/") && contains(rest, " Test ") && rest.ends_with(" sec")) {
    ctest_total_ = leading_number(rest).value_or(0);
  }
}

void CompletenessReader::end_ctest() {
  if (ctest_results_.size() < ctest_total_)
    note_stop("CTest stopped before its last test; run it without --stop-on-failure");
  ctest_is_running_ = false;
  ctest_results_.clear();
  ctest_total_ = 0;
}

/// A package that reaches its end says PASS or FAIL, which a panic or an exit prevents. `-failfast` leaves no
/// trace.
void CompletenessReader::read_go(std::string_view line) {
  constexpr std::string_view go = "Go";
  if (opens(line, "=== RUN ")) {
    if (running_ != go) begin_program(go);
    go_package_reported_failure_ = false;
  } else if (is_any(line, {"PASS", "FAIL"})) {
    if (running_ == go) end_program(false);
    go_package_reported_failure_ = line == "FAIL";
  } else if (const auto package = closed_go_package(line)) {
    if (line.starts_with("FAIL") && !go_package_reported_failure_) {
      note_stop(fmt::format("a panic or an exit ended the package {}; mend or skip the test that causes it",
                            *package));
    }
    go_package_reported_failure_ = false;
    end_program(false);
  }
}

void CompletenessReader::read_cargo(std::string_view line) {
  if (opens_cargo_program(line)) begin_program("Rust");
  if (opens(line, "test result: ")) end_program(false);
  if (!eat(line, "error: ")) return;
  if (starts_with_any(line, {"test failed, to rerun", "doctest failed, to rerun"})) cargo_gave_up_ = true;
  // Only --no-fail-fast gives this summary.
  if (eat_digits(line) && is_any(line, {" target failed:", " targets failed:"})) {
    cargo_gave_up_ = false;
    completeness_.shows_end = true;
  }
}

void CompletenessReader::read_others(std::string_view line) {
  if (opens_pytest_session(line)) begin_program("pytest");
  if (opens(line, "=") && contains(line, " in ") && contains_any(line, {"s =", ") ="}) &&
      running_ == "pytest")
    end_program(true);
  if (opens(line, "!") && line.ends_with('!') &&
      contains_any(line, {" stopping after ", "Interrupt", "outcomes.Exit"})) {
    note_stop(fmt::format("pytest stopped early ({}); run it without -x, --maxfail or --stepwise",
                          trim(replace_all(line, "!", ""))));
  }

  if (opens_googletest_program(line)) begin_program("GoogleTest");
  if (opens(line, "[==========] ") && contains(line, " ran")) end_program(true);
  if (is_catch2_total(line) && !catch2_flag_.empty()) note_stop(told_to_stop(catch2_flag_));

  // A TAP plan that is not met shows in the totals.
  if (opens(line, "1..")) completeness_.shows_end = true;
  const bool jest_bailed = opens(line, "Test Suites: ") && leaves_suites_out(line);
  const bool nextest_cancelled = opens(line, "warning: ") && contains(line, " not run due to ");
  if (opens(line, "Bail out!") || jest_bailed || nextest_cancelled)
    note_stop(fmt::format("the suite stopped early ({})", line));
  // make gives up at the first recipe that fails.
  if (starts_with_any(line, {"make", "gmake"}) && contains(line, ": *** ")) has_steps_ = true;
}

void CompletenessReader::begin_program(std::string_view framework) {
  if (!running_.empty()) {
    note_stop(
        fmt::format("a {} run ended before its last test did; mend or skip the test that ends it", running_));
  }
  running_ = framework;
}

void CompletenessReader::end_program(bool shows_end) {
  running_ = {};
  completeness_.shows_end = shows_end;
}

void CompletenessReader::note_stop(std::string why) {
  if (completeness_.stop.empty()) completeness_.stop = std::move(why);
}

}  // namespace reproof::regress
