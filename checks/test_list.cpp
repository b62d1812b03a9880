#include "checks/test_list.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "checks/frameworks/parser.hpp"
#include "checks/plugins/result_line.hpp"
#include "checks/records/infra_failure.hpp"
#include "checks/repeated_records.hpp"
#include "support/number.hpp"

namespace reproof {
namespace {

using namespace output;

constexpr std::size_t most_records = 1'000'000;
constexpr std::size_t longest_text = 1024;

std::string non_assertion_cause_of(const Check& check) {
  switch (check.cause) {
    case InfraFailure::Timeout:
      return "timed out";
    case InfraFailure::Memory:
      return "ran out of memory";
    case InfraFailure::NotStarted:
    case InfraFailure::Unbuilt:
      return "could not start";
    case InfraFailure::Cancelled:
      return "was cancelled";
    case InfraFailure::Refused:
      return "was refused by the relay";
    case InfraFailure::Hook:
      return "failed in a hook";
    case InfraFailure::None:
      break;
  }
  // A TypeError or an ImportError is how an interpreted language fails to build.
  const auto thrown = parse_thrown(check.details);
  const bool crashed = check.crashed || (thrown && !thrown->origin) ||
                       starts_with_any(check.details, {"SEGFAULT", "Subprocess aborted"}) ||
                       contains_any(check.details, {"due to unexpected exception", "due to a fatal error",
                                                    "THREW exception", "CRASHED", "C++ exception with"});
  return crashed ? "crashed" : "";
}

Status status_of(Outcome outcome) {
  return outcome == Outcome::Passed   ? Status::Passed
         : outcome == Outcome::Failed ? Status::Failed
                                      : Status::Skipped;
}

using Names = std::set<std::string, std::less<>>;

/// The longest known name that opens the line; without one, the line up to where details seem to start.
std::string_view name_in(std::string_view line, const Names& known) {
  for (std::size_t end = line.size(); end > 0; --end) {
    if (opens_details(line.substr(end)) && known.contains(line.substr(0, end))) return line.substr(0, end);
  }
  return name_part(line);
}

std::string numbered(const std::string& id, std::map<std::string, std::size_t>& counts) {
  const std::size_t count = ++counts[id];
  return count > 1 ? id + " #" + std::to_string(count) : id;
}

/// A Rust doc test is named after its line, as in `src/lib.rs - f (line 12)`, which any edit above it
/// changes.
struct DocTest {
  std::string item;
  std::size_t line = 0;
};

std::optional<DocTest> doc_test_in(std::string_view name) {
  constexpr std::string_view opening = " (line ";
  const std::size_t at = name.rfind(opening);
  if (at == npos || !contains(name.substr(0, at), " - ")) return std::nullopt;
  const auto line = leading_number(name.substr(at + opening.size()));
  if (!line) return std::nullopt;
  return DocTest{std::string(name.substr(0, at)), *line};
}

/// Folds the reports of one test into one result.
class Tests {
 public:
  void add_framework_record(const TestRecord& record) {
    const TestResult& test = record.test;
    if (record.program != program_) {
      index_.clear();
      failures_.clear();
      program_ = record.program;
    }
    std::optional<std::size_t> at = find(test.id);
    if (!at && test.status == Status::Failed) at = find_failure_by_another_name(test.id);
    if (!at) {
      prefixes_[list_.size()] = record.prefix;
      return append(test);
    }
    TestResult& known = list_[*at];
    if (!find(test.id) && test.id.size() > known.id.size()) {
      index_.erase(known.id);
      index_[known.id = test.id] = *at;
    }
    known.also_passed = known.also_passed || test.status == Status::Passed;
    if (known.status != Status::Failed && test.status != Status::Passed) known.status = test.status;
    if (known.reason.empty()) known.reason = test.reason;
    if (known.non_assertion_cause.empty()) known.non_assertion_cause = test.non_assertion_cause;
    known.is_inner = known.is_inner && test.is_inner;
    known.is_expected = known.is_expected || test.is_expected;
  }

  /// Lines of one name are different tests, but for a failure that a closing list repeats.
  void add_line(TestResult test, const Names& names) {
    if (test.status == Status::Failed) {
      const auto [first, is_new] = failed_lines_.try_emplace(test.id, list_.size());
      if (!is_new) {
        TestResult& known = list_[first->second];
        if (known.reason.empty()) known.reason = test.reason;
        if (known.non_assertion_cause.empty()) known.non_assertion_cause = test.non_assertion_cause;
        return;
      }
      const std::string line = test.id;
      test.id = name_in(line, names);
      std::string_view details = trim(std::string_view(line).substr(test.id.size()));
      eat_any(details, {":", "; ", "- "});
      test.reason = std::string(trim(std::string(details) + " " + test.reason));
    }
    test.name = test.id;
    test.id = numbered(test.name, occurrences_);
    append(std::move(test));
  }

  /// Tests of two programs that the output does not tell apart are numbered.
  std::vector<TestResult> finish() && {
    std::map<std::string, std::size_t> counts;
    std::multimap<std::size_t, std::pair<TestResult*, std::string>> by_line;
    for (const auto& [at, prefix] : prefixes_) {
      TestResult& test = list_[at];
      test.name = test.id;
      const DocTest place = doc_test_in(test.name).value_or(DocTest{test.name});
      by_line.emplace(place.line, std::pair(&test, prefix + place.item));
    }
    for (const auto& [line, entry] : by_line) entry.first->id = numbered(entry.second, counts);
    return std::move(list_);
  }

 private:
  [[nodiscard]] std::optional<std::size_t> find(const std::string& id) const {
    const auto found = index_.find(id);
    return found == index_.end() ? std::nullopt : std::optional(found->second);
  }

  /// pytest heads a failure's section `Class.test`, and lists it as `file.py::Class::test`.
  [[nodiscard]] std::optional<std::size_t> find_failure_by_another_name(const std::string& id) const {
    const auto [first, last] = failures_.equal_range(std::string(last_component(id)));
    for (auto entry = first; entry != last; ++entry) {
      const std::string& other = list_[entry->second].id;
      if (contains(id, ".py::") != contains(other, ".py::") && same_check(id, other)) return entry->second;
    }
    return std::nullopt;
  }

  void append(TestResult test) {
    index_[test.id] = list_.size();
    if (test.status == Status::Failed) failures_.emplace(last_component(test.id), list_.size());
    test.also_passed = test.status == Status::Passed;
    list_.push_back(std::move(test));
  }

  std::vector<TestResult> list_;
  /// Of the frameworks' tests, by their place in the list.
  std::map<std::size_t, std::string> prefixes_;
  /// The program whose tests `index_` and `failures_` hold.
  std::size_t program_ = 0;
  std::map<std::string, std::size_t> index_;
  std::multimap<std::string, std::size_t> failures_;
  std::map<std::string, std::size_t> failed_lines_;
  std::map<std::string, std::size_t> occurrences_;
};

}  // namespace

class TestListReader::State {
 public:
  State(const std::string& expect_red, std::string folder)
      : folder_(std::move(folder)), builder_({expect_red}) {
    builder_.listen([this](const Check& check) { add(check); });
  }

  void feed_command(std::string_view line) { outline_command(line, outline_); }
  void feed(std::string_view chunk) { splitter_.feed(chunk); }

  void feed_junit(std::string_view xml) {
    end_console();
    for (const TestRecord& record : list_.records) {
      if (record.test.status == Status::Failed)
        console_causes_[record.test.id] = record.test.non_assertion_cause;
    }
    list_.records.clear();
    outline_.stated_total = 0;
    has_results_file_ = true;
    read_junit([&](const auto& take) { take(xml); }, builder_);
  }

  void feed_plugin_results(std::string_view lines, std::string_view root) {
    end_console();
    std::vector<ReportedTest> tests;
    for (const std::string_view line : split_lines(lines)) {
      if (auto test = parse_result_line(line, root)) {
        tests.push_back(std::move(*test));
      } else if (const std::string setting = parse_stop_line(line); !setting.empty()) {
        outline_.note_stop_flag(setting);
      }
    }
    if (tests.empty()) return;
    drop_records_of(tests, folder_, list_.records);
    has_results_file_ = true;
    for (const ReportedTest& test : tests) {
      builder_.add_reported(test);
      Check check{.name = id_of(test),
                  .outcome = test.outcome,
                  .cause = test.cause,
                  .details = std::string(before(trim(test.message), "\n"))};
      if (builder_.finder().occur_in(check.details)) check.messages = {check.details};
      add(check);
    }
  }

  TestList finish() {
    end_console();
    auto transcript = std::make_shared<const Transcript>(builder_.take());
    if (!has_results_file_) list_.unnamed_skips = transcript->skipped - named_skips_;
    parser_.finish_outline(outline_);
    list_.completeness = outline_.finish();
    list_.stated_total = outline_.stated_total;
    for (TestRecord& record : list_.records) {
      if (outline_.prefixes.contains(record.program))
        record.prefix = portable(outline_.prefixes.at(record.program));
    }
    list_.build_errors = transcript->build_errors;
    list_.transcript = std::move(transcript);
    return std::move(list_);
  }

 private:
  void end_console() {
    splitter_.finish();
    parser_.finish();
  }

  void read(const LinePiece& piece) {
    const LineUse use = parser_.read(piece);
    const std::string_view line = trim(piece.text).substr(0, longest_text);
    if (!piece.opens_line || line.empty()) return;
    parser_.outline(piece.text.substr(0, longest_text), outline_);
    if (use != LineUse::Source) list_.last_line = line;
    if (use == LineUse::None) note_lack(line);
  }

  void note_lack(std::string_view line) {
    if (list_.shell_found_no_program) return;
    list_.shell_found_no_program =
        line.ends_with(": command not found") || (line.ends_with(": not found") && contains(line, "sh: "));
    if (list_.shell_found_no_program || tells_of_missing_tool(line) ||
        contains_any(line, {"Connection refused", "ECONNREFUSED"})) {
      list_.lack = line;
    }
  }

  void blame_last_failure() {
    if (!list_.records.empty() && list_.records.back().test.status == Status::Failed)
      list_.records.back().test.non_assertion_cause = "crashed";
  }

  void add(const Check& check) {
    if (check.outcome == Outcome::Skipped) ++named_skips_;
    if (check.origin == Origin::Error) {
      // Go reports the test as failed, and then the panic that ended it.
      if (check.name.starts_with("runtime error") || check.name.ends_with("[recovered]"))
        blame_last_failure();
      return;
    }
    const bool failed = check.outcome == Outcome::Failed;
    if (check.replayed && !failed) return;
    list_.overflowed = list_.overflowed || list_.records.size() >= most_records;
    if (list_.overflowed) return;
    const auto form = check.origin == Origin::Framework   ? TestRecord::Form::Id
                      : check.origin == Origin::Assertion ? TestRecord::Form::Thrown
                                                          : TestRecord::Form::Line;
    // A results file gives each test once, but for an error in the teardown of one that failed.
    const bool follows_own_failure = check.crashed && !list_.records.empty() &&
                                     list_.records.back().test.id == portable(check.name) &&
                                     list_.records.back().test.status == Status::Failed;
    if (has_results_file_ && !follows_own_failure) outline_.next_program();
    list_.records.push_back(
        {{.id = portable(form == TestRecord::Form::Id ? check.name : without_timing(check.name)),
          .status = status_of(check.outcome),
          .reason = failed ? portable(check.details) : "",
          .non_assertion_cause = failed ? cause_of_failure(check) : "",
          .is_expected = !check.messages.empty() || builder_.finder().occur_in(check.name),
          .is_inner = check.replayed},
         form,
         outline_.program});
  }

  [[nodiscard]] std::string cause_of_failure(const Check& check) const {
    const auto seen = check.is_vague ? console_causes_.find(portable(check.name)) : console_causes_.end();
    return seen != console_causes_.end() ? seen->second : non_assertion_cause_of(check);
  }

  [[nodiscard]] std::string portable(std::string_view text) const {
    return shortened(folder_.empty() ? std::string(text) : replace_all(text, folder_, "."), longest_text);
  }

  std::string folder_;
  TestList list_;
  Outline outline_;
  std::size_t named_skips_ = 0;
  bool has_results_file_ = false;
  /// By a failure's id, for a results file that says less than the console did.
  std::map<std::string, std::string> console_causes_;
  TranscriptBuilder builder_;
  Parser parser_{builder_, Parser::Stream::Whole};
  LineSplitter splitter_{[this](const LinePiece& piece) { read(piece); }};
};

TestListReader::TestListReader(const std::string& expect_red, std::string folder)
    : state_(std::make_unique<State>(expect_red, std::move(folder))) {}

TestListReader::~TestListReader() = default;

void TestListReader::feed_command(std::string_view line) { state_->feed_command(line); }

void TestListReader::feed(std::string_view chunk) { state_->feed(chunk); }

void TestListReader::feed_junit(std::string_view xml) { state_->feed_junit(xml); }

void TestListReader::feed_plugin_results(std::string_view lines, std::string_view root) {
  state_->feed_plugin_results(lines, root);
}

TestList TestListReader::finish() { return state_->finish(); }

std::vector<TestResult> tests_of(const TestList& test_list, const std::vector<const TestList*>& all) {
  Names names;
  for (const TestList* other : all) {
    for (const TestRecord& record : other->records) {
      if (record.test.status != Status::Failed) names.insert(record.test.id);
    }
  }
  Tests tests;
  for (const TestRecord& record : test_list.records) {
    if (record.form == TestRecord::Form::Id) {
      tests.add_framework_record(record);
    } else {
      tests.add_line(record.test, names);
    }
  }
  return std::move(tests).finish();
}

}  // namespace reproof
