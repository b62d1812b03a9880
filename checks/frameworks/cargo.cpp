// cargo test. The output of each failed test follows the results, under its name.

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "checks/frameworks/framework.hpp"

namespace reproof::output {
namespace {

std::optional<Outcome> outcome_of(std::string_view text) {
  if (text == "ok" || text.starts_with("ok <")) return Outcome::Passed;
  if (text == "FAILED" || starts_with_any(text, {"FAILED <", "FAILED ("})) return Outcome::Failed;
  if (text == "ignored" || text.starts_with("ignored, ")) return Outcome::Skipped;
  return std::nullopt;
}

bool opens_program(std::string_view line) {
  return eat(line, "running ") && eat_digits(line) && is_any(line, {" test", " tests"});
}

/// For `Running unittests src/lib.rs (target/debug/deps/m-81c9f5d7)`. The hash differs between revisions, and
/// every crate of a workspace has a `src/lib.rs`.
std::optional<std::string> prefix_of_program(std::string_view line) {
  if (!eat_blanks(line) || !eat(line, "Running ") || !contains(line, ".rs (") || !line.ends_with(')'))
    return std::nullopt;
  const bool is_unit = eat(line, "unittests ");
  const std::string_view source = before(line, " (");
  if (!is_unit) return fmt::format("{}::", source);
  const std::string_view program = line.substr(line.find_last_of("/(") + 1);
  return fmt::format("{}/{}::", program.substr(0, program.rfind('-')), source);
}

class CargoFormat : public Format {
 public:
  [[nodiscard]] bool explains_later() const override { return true; }

  LineUse read(const Line& line, CheckRecorder& out) override {
    std::string_view rest = line.body;
    if (opens(rest, "running ")) {
      active_ = active_ || opens_program(rest);
      return LineUse::None;
    }
    if (!active_) return LineUse::None;
    if (starts_with_any(rest, {"test result: ", "error: test failed"})) {
      active_ = in_summary_ = failures_ = after_panic_ = false;
      running_.clear();
      return LineUse::None;
    }
    if (is_any(line.text, {"failures:", "successes:"})) {
      out.reset();
      in_summary_ = true;
      failures_ = rest == "failures:";
      return LineUse::Taken;
    }
    if (in_summary_ && rest.ends_with(" stdout ----") && eat(rest, "---- ")) {
      out.reset();
      if (failures_) out.open(before(rest, " stdout ----"), Outcome::Failed);
      return LineUse::Taken;
    }
    if (std::exchange(after_panic_, is_rust_panic(rest))) {
      out.detail(rest);
      out.message(rest);
      // assert_eq! puts its own words first.
      if (rest.starts_with("assertion `") && contains(rest, "` failed: ")) {
        out.message(rest.substr(rest.find("` failed: ") + 10));
      }
      return LineUse::Report;
    }
    if (in_summary_ && out.is_open()) read_output(rest, out);
    if (after_panic_ || in_summary_) return LineUse::Taken;
    return read_result(rest, out);
  }

  void outline(std::string_view line, LineUse use, Outline& out) override {
    if (opens_program(line)) out.begin_program("Rust");
    const auto prefix = prefix_of_program(line);
    if (use != LineUse::Source && (prefix || opens(line, "test result: "))) out.next_program();
    if (prefix) out.prefixes[out.program] = *prefix;
    if (opens(line, "test result: ")) {
      out.end_program(false);
      if (use == LineUse::None) out.stated_total += sum_of_outcomes(line);
    }
    if (opens(line, "warning: ") && contains(line, " not run due to "))  // nextest
      out.note_stop(fmt::format("the suite stopped early ({})", line));
    if (!eat(line, "error: ")) return;
    if (starts_with_any(line, {"test failed, to rerun", "doctest failed, to rerun"})) gave_up_ = true;
    // Only --no-fail-fast gives this summary.
    if (eat_digits(line) && is_any(line, {" target failed:", " targets failed:"})) {
      gave_up_ = false;
      out.shows_end = true;
    }
  }

  void finish_outline(Outline& out) override {
    if (gave_up_)
      out.note_stop("cargo stopped at the first test program that failed; give it --no-fail-fast");
  }

 private:
  /// A line of a failed test's output.
  static void read_output(std::string_view text, CheckRecorder& out) {
    if (text == "Couldn't compile the test.") out.blame(InfraFailure::NotStarted);
    if (starts_with_any(text,
                        {"left: ", "right: ", "note: test did not panic", "note: panic did not", "Error: "}))
      out.detail(text);
  }

  LineUse read_result(std::string_view text, CheckRecorder& out) {
    if (text.ends_with(" --- FAILED")) {
      out.record(before(text, " --- FAILED"), Outcome::Failed);
      return LineUse::Taken;
    }
    const bool announces = contains(text, " ...") && eat(text, "test ");
    if (announces) {
      running_ = before(before(text, " ..."), " - should panic");
      text = trim(text.substr(std::min(text.size(), before(text, " ...").size() + 4)));
    }
    // Under --nocapture, the test's own output comes before its result.
    const std::optional<Outcome> outcome = outcome_of(text);
    if (running_.empty() || !outcome) return announces ? LineUse::Report : LineUse::None;
    out.close();
    if (contains(text, "time limit exceeded")) out.blame(InfraFailure::Timeout);
    out.record(std::exchange(running_, ""), *outcome);
    return LineUse::Taken;
  }

  bool active_ = false;
  bool in_summary_ = false;
  bool failures_ = false;
  bool after_panic_ = false;
  std::string running_;
  bool gave_up_ = false;
};

std::vector<std::string> libtest_names(std::string_view listing) {
  std::vector<std::string> names;
  for (const std::string_view line : split_lines(listing)) {
    if (line.ends_with(": test")) names.emplace_back(line.substr(0, line.rfind(':')));
  }
  return names;
}

constexpr Inquiry cargo_inquiry{
    .signature = "RUST_TEST_THREADS", .list_tests = R"("$p" --list)", .read_list = libtest_names};

/// For one of its test programs.
constexpr TestSelection libtest_selection{
    .recognises = [](const PlainCommand&,
                     std::string_view output) { return contains(output, "\ntest result: ok. "); },
    .can_split = [](const PlainCommand& command) { return command.words.size() == 1; },
    .list = [](const PlainCommand& command) { return if_compiled(command, command.call + " --list"); },
    .read =
        [](const PlainCommand&, std::string_view listing) {
          std::vector<ListedTest> tests;
          for (std::string& name : libtest_names(listing)) add_listed(tests, std::move(name));
          return tests;
        },
    .select =
        [](const PlainCommand& command, std::span<const ListedTest> tests) {
          std::string line = command.lead + command.call + " --exact";
          for (const ListedTest& test : tests) line += " " + shell_quote(test.name);
          return line;
        }};

/// rustdoc puts a doc test that has no `main` in a function named after its file and line.
void name_doc_test(TestProgram& program, std::string_view output) {
  constexpr std::string_view opening = "_doctest_main_";
  const std::string bytes = program.copy.empty() ? "" : try_read_file(program.copy).value_or("");
  const size_t at = bytes.find(opening);
  if (at == npos) return;
  const std::string_view symbol = std::string_view(bytes).substr(at + opening.size());
  for (std::string_view name : split_lines(output)) {
    if (!name.ends_with(") ... ok") || !eat(name, "test ") || !contains(name, "(line ")) continue;
    name = name.substr(0, name.rfind(" ... "));
    std::string place = fmt::format("{}_{}", before(name, " - "), name.substr(name.rfind(' ') + 1));
    std::ranges::replace_if(place, [](char c) { return !is_word(c); }, '_');
    if (!symbol.starts_with(place)) continue;
    program.line =
        fmt::format(R"(printf 'running 1 test\ntest %s ... \n' {}; ({}) && echo ok || ! echo FAILED)",
                    shell_quote(name), program.line);
    return;
  }
}

constexpr ProgramLauncher cargo_launcher{
    .through =
        [](const PlainCommand& command, const std::string& recorder) {
          // A runner of the project's own comes first, and then nothing is recorded.
          const std::string runner = "target.'cfg(all())'.runner=['sh', '" + recorder + "']";
          const bool is_plain =
              fs::path(command.words.front()).filename() == "cargo" && !has_any_char(recorder, "'");
          return is_plain ? "--config " + shell_quote(runner) : "";
        },
    .removed = "*/rustdoctest*",
    .keeps_order = true,
    .name_check = name_doc_test,
    // Before Rust 1.89, doc tests take no runner. Under `-q`, nothing shows whether there are any.
    .ran_others =
        [](std::span<const TestProgram> programs, std::string_view output) {
          return std::ranges::all_of(programs, [](const TestProgram& one) { return one.copy.empty(); }) &&
                 (contains(output, ") ... ok") || !contains(output, " ... ok"));
        }};

}  // namespace

const Framework cargo_framework{
    .make_format = make_format<CargoFormat>,
    .selection = &libtest_selection,
    .is_stop_flag = [](std::string_view word,
                       std::span<const std::string>) { return is_any(before(word, "="), {"--fail-fast"}); },
    .inquiry = &cargo_inquiry,
    .launcher = &cargo_launcher};

}  // namespace reproof::output
