#include "reports/formats/junit.hpp"

#include <fmt/format.h>

#include <pugixml.hpp>

#include "reports/digest.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

enum class Result { Passed, Failure, Error, Skipped };

struct Case {
  std::string name;
  Result result = Result::Passed;
  std::string type;
  std::string message;
  std::string body;
  const CellResult* cell = nullptr;
};

struct Suite {
  std::string name;
  std::vector<Case> cases;
};

struct Counts {
  std::map<Result, std::size_t> results;
  std::size_t tests = 0;
  std::chrono::milliseconds time{0};

  void add(const Case& test) {
    ++tests;
    ++results[test.result];
    if (test.cell != nullptr) time += test.cell->duration;
  }
};

Result result_of(const CellResult& cell, Standing standing) {
  switch (standing) {
    case Standing::Passed:
      return Result::Passed;
    case Standing::Failed:
      return cell.verdict == Verdict::Error || cell.verdict == Verdict::Inconclusive ? Result::Error
                                                                                     : Result::Failure;
    case Standing::Inherited:
    case Standing::Tolerated:
    case Standing::NoEvidence:
    case Standing::NotRun:
    case Standing::Ignored:
      return Result::Skipped;
  }
  return Result::Error;
}

/// Null for a pass, which has no element.
const char* element_for(Result result) {
  switch (result) {
    case Result::Failure:
      return "failure";
    case Result::Error:
      return "error";
    case Result::Skipped:
      return "skipped";
    case Result::Passed:
      break;
  }
  return nullptr;
}

Case case_for(const CellResult& cell, ExitCode run) {
  Case test{.name = cell.name, .result = result_of(cell, standing_of(cell, run)), .cell = &cell};
  if (test.result == Result::Passed) return test;
  test.type = name_of(cell.verdict);
  test.message = verdict_phrase(cell) + ": " + cell.why;
  test.body = explanation(cell) + "\n" + harmless_excerpt(cell.diff);
  return test;
}

/// Viewers show test cases and little else, so each remark is one.
Suite suite_for_run(const Report& report) {
  Suite suite{.name = "reproof"};
  if (report.shard) suite.name += fmt::format(" shard {}/{}", report.shard->index, report.shard->count);
  for (const Remark& remark : remarks_on(report)) {
    if (remark.topic == Remark::Topic::Notice) continue;
    const std::string title(title_of(remark.topic));
    suite.cases.push_back({.name = title + ": " + remark.text.substr(0, remark.text.find('\n')),
                           .result = remark.level == Level::Failure ? Result::Error : Result::Skipped,
                           .type = title,
                           .message = remark.text,
                           .body = harmless_excerpt(remark.text)});
  }
  // Some viewers take a file with no test for an error.
  if (suite.cases.empty() && report.cells.empty()) suite.cases.push_back({.name = headline(report)});
  return suite;
}

std::vector<Suite> suites_of(const Report& report) {
  const ExitCode run = exit_code(report);
  std::vector<Suite> suites{suite_for_run(report)};
  std::map<std::string, std::size_t> index_of;
  for (const CellResult& cell : report.cells) {
    const std::string& name = report.scan || cell.fixture.empty() ? cell.file : cell.fixture;
    const auto [entry, is_new] = index_of.emplace(name, suites.size());
    if (is_new) suites.push_back({.name = name});
    suites[entry->second].cases.push_back(case_for(cell, run));
  }
  std::erase_if(suites, [](const Suite& suite) { return suite.cases.empty(); });
  return suites;
}

void set(pugi::xml_node node, const char* attribute, std::string_view text) {
  node.append_attribute(attribute) = without_attachments(harmless_excerpt(text, 1)).c_str();
}

std::string seconds(std::chrono::milliseconds time) {
  return fmt::format("{:.3f}", std::chrono::duration<double>(time).count());
}

void set_counts(pugi::xml_node node, Counts counts) {
  node.append_attribute("tests") = counts.tests;
  node.append_attribute("failures") = counts.results[Result::Failure];
  node.append_attribute("errors") = counts.results[Result::Error];
  node.append_attribute("skipped") = counts.results[Result::Skipped];
  set(node, "time", seconds(counts.time));
}

void add_suite(pugi::xml_node root, const Report& report, const Suite& suite, Counts& all) {
  pugi::xml_node suite_node = root.append_child("testsuite");
  set(suite_node, "name", suite.name);
  Counts counts;
  // A viewer may keep only one of two cases with the same name, and so lose a failure.
  std::map<std::string, std::size_t> uses;
  for (const Case& test : suite.cases) ++uses[harmless_excerpt(test.name, 1)];
  for (const Case& test : suite.cases) {
    counts.add(test);
    all.add(test);
    pugi::xml_node node = suite_node.append_child("testcase");
    std::string name = harmless_excerpt(test.name, 1);
    if (uses[name] > 1)
      name += " [" +
              (test.cell != nullptr ? harmless_excerpt(test.cell->id, 1) : std::to_string(counts.tests)) +
              "]";
    node.append_attribute("name") = without_attachments(name).c_str();
    set(node, "classname", suite.name);
    if (const CellResult* cell = test.cell) {
      if (!cell->file.empty()) set(node, "file", repository_path(report, cell->file));
      if (cell->line) node.append_attribute("line") = *cell->line;
      set(node, "time", seconds(cell->duration));
    }
    if (const char* element = element_for(test.result)) {
      pugi::xml_node detail = node.append_child(element);
      if (test.result != Result::Skipped) set(detail, "type", test.type);
      set(detail, "message", test.message);
      detail.text() = without_attachments(test.body).c_str();
    }
  }
  set_counts(suite_node, counts);
}

struct StringWriter : pugi::xml_writer {
  void write(const void* data, std::size_t size) override {
    text.append(static_cast<const char*>(data), size);
  }
  std::string text;
};

}  // namespace

std::string without_attachments(std::string_view text) {
  return replace_all(text, "[[ATTACHMENT|", "[\\[ATTACHMENT|");
}

std::string render_junit(const Report& report) {
  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  set(declaration, "version", "1.0");
  set(declaration, "encoding", "UTF-8");
  pugi::xml_node root = document.append_child("testsuites");
  set(root, "name", "reproof");
  Counts all;
  for (const Suite& suite : suites_of(report)) add_suite(root, report, suite, all);
  all.time = report.duration;
  set_counts(root, all);
  StringWriter writer;
  document.save(writer, "  ");
  return writer.text;
}

}  // namespace reproof
