// GoogleTest. Details come before the result, and a summary repeats the failures.

#include <utility>

#include <fmt/format.h>

#include <pugixml.hpp>

#include "checks/frameworks/framework.hpp"
#include "checks/records/lines.hpp"
#include "support/environment.hpp"
#include "support/number.hpp"

namespace reproof::output {
namespace {

bool is_thrown_in_hook(std::string_view line) {
  return ends_with_any(
      line, {" thrown in SetUp().", " thrown in TearDown().", " thrown in the test fixture's constructor.",
             " thrown in the test fixture's destructor."});
}

std::vector<std::string> googletest_names(std::string_view listing) {
  std::vector<std::string> names;
  std::string suite;
  for (const std::string_view line : split_lines(listing)) {
    const std::string name(trim(line.substr(0, line.find("  #"))));
    if (!line.starts_with("  ")) {
      suite = name.ends_with('.') && !contains(name, " ") ? name : "";
    } else if (!suite.empty()) {
      names.push_back(suite + name);
    }
  }
  return names;
}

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
      out.place(before(line.body, ": Failure"));
      is_first_failure_ = !std::exchange(failing_, true);
      return LineUse::Taken;
    }
    if (!failing_) return LineUse::None;
    if (std::exchange(is_first_failure_, false) && is_thrown_in_hook(line.body))
      out.blame(InfraFailure::Hook);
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

  void outline(std::string_view line, LineUse use, Outline& out) override {
    if (!eat(line, "[==========] ")) return;
    if (line.starts_with("Running ")) {
      out.begin_program("GoogleTest");
      if (use != LineUse::Source) out.next_program();
    } else if (contains(line, " ran")) {
      out.end_program(true);
      if (use != LineUse::Source) out.stated_total += number_before(line, " test");
    }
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
    const bool is_result = name == running_ || text.ends_with(" ms)") || tag == "DISABLED" ||
                           // With --gtest_brief and no times, only its details announce a failure.
                           (failing_ && running_.empty() && !contains(name, " "));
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
  bool is_first_failure_ = false;
  bool seen_result_ = false;
  size_t unowned_lines_ = 0;
};

constexpr TestSelection googletest_selection{
    .recognises = [](const PlainCommand&,
                     std::string_view output) { return contains(output, "[==========]"); },
    .can_split =
        [](const PlainCommand& command) {
          return !contains(command.lead + command.call, "GTEST_TOTAL_SHARDS") &&
                 environment_variable("GTEST_TOTAL_SHARDS").empty();
        },
    .list =
        [](const PlainCommand& command) {
          return if_compiled(command, command.call + " --gtest_list_tests");
        },
    .read =
        [](const PlainCommand&, std::string_view listing) {
          std::vector<ListedTest> tests;
          for (std::string& name : googletest_names(listing)) add_listed(tests, std::move(name));
          return tests;
        },
    .select =
        [](const PlainCommand& command, std::span<const ListedTest> tests) {
          std::vector<std::string> names;
          for (const ListedTest& test : tests) names.push_back(test.name);
          // Before release 1.11, the flag of the same name is an error.
          return fmt::format("{}GTEST_FAIL_FAST=1 {} {}", command.lead, command.call,
                             shell_quote("--gtest_filter=" + join(names, ":")));
        }};

constexpr Inquiry googletest_inquiry{
    // The names of its types survive stripping.
    .signature = "N7testing",
    .list_tests = R"("$p" --gtest_list_tests)",
    .read_list = googletest_names,
    .is_hook = [](std::string_view function) { return is_any(function, {"SetUp", "TearDown"}); },
    .fixture_macro = "TEST_F",
    // Of `Sizes/Store.reads/0`, or `Store/0.reads` for a typed test.
    .in_heading =
        [](std::string_view id) {
          std::vector<std::string_view> fixture = split(before(id, "."), '/');
          if (fixture.size() > 1 && whole_number(fixture.back())) fixture.pop_back();
          return fmt::format("({},{})", fixture.back(), before(id.substr(id.find('.') + 1), "/"));
        },
    .fixture_prefix = [](std::string_view id) { return id.substr(0, id.find('.') + 1); }};

/// The file is written only at a program's end, so a crash is known from the console alone. Programs that run
/// side by side may overwrite each other's, so a missing pass means nothing, and passes count only as names.
void read_googletest_result(const pugi::xml_node& test, bool is_console_silent, CheckRecorder& out) {
  if (std::string_view(test.attribute("status").value()) != "run") return;
  const std::string name =
      fmt::format("{}.{}", test.attribute("classname").value(), test.attribute("name").value());
  TranscriptBuilder& builder = out.builder();
  builder.add_listed(name);
  if (!test.child("failure")) return out.builder().add_name(name);
  if (is_console_silent && !builder.so_far().names.contains(hash_of(name))) {
    GoogleTestFormat format;
    const auto read = [&](std::string_view text) { format.read({.text = text, .body = trim(text)}, out); };
    read("[ RUN      ] " + name);
    for (const pugi::xml_node failure : test.children("failure")) {
      const std::string text = clean_text(failure.text().get());
      const std::vector<std::string_view> lines = split_lines(text);
      for (size_t i = 0; i < lines.size(); ++i) read(std::string(lines[i]) + (i == 0 ? ": Failure" : ""));
    }
    format.finish(out);
  }
  builder.note_listed_beside(name);
}

constexpr ResultFiles googletest_results{"GTEST_OUTPUT", "xml:", read_googletest_result};

}  // namespace

const Framework googletest_framework{.make_format = make_format<GoogleTestFormat>,
                                     .selection = &googletest_selection,
                                     .is_stop_flag =
                                         [](std::string_view word, std::span<const std::string>) {
                                           return is_any(before(word, "="), {"--gtest_fail_fast"}) ||
                                                  (eat(word, "GTEST_FAIL_FAST=") && !word.empty());
                                         },
                                     .flag_variable = "GTEST_FAIL_FAST",
                                     .inquiry = &googletest_inquiry,
                                     .results = &googletest_results};

}  // namespace reproof::output
