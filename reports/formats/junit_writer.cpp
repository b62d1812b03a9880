#include "reports/formats/junit_writer.hpp"

#include <fmt/format.h>

#include <map>
#include <pugixml.hpp>

#include "reports/digest.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Result = JunitCase::Result;

struct Counts {
  std::map<Result, std::size_t> results;
  std::size_t tests = 0;
  std::chrono::milliseconds time{0};

  void add(const JunitCase& test) {
    ++tests;
    ++results[test.result];
    time += test.time.value_or(std::chrono::milliseconds(0));
  }
};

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

/// Defuses `[[ATTACHMENT|`, since Jenkins and GitLab publish the file that such a marker names.
std::string without_attachments(std::string_view text) {
  return replace_all(text, "[[ATTACHMENT|", "[\\[ATTACHMENT|");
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

void add_suite(pugi::xml_node root, const JunitSuite& suite, Counts& all) {
  pugi::xml_node suite_node = root.append_child("testsuite");
  set(suite_node, "name", suite.name);
  Counts counts;
  // A viewer may keep only one of two cases with the same name, and so lose a failure.
  std::map<std::string, std::size_t> uses;
  for (const JunitCase& test : suite.cases) ++uses[harmless_excerpt(test.name, 1)];
  for (const JunitCase& test : suite.cases) {
    counts.add(test);
    all.add(test);
    pugi::xml_node node = suite_node.append_child("testcase");
    std::string name = harmless_excerpt(test.name, 1);
    if (uses[name] > 1)
      name += " [" + (!test.id.empty() ? harmless_excerpt(test.id, 1) : std::to_string(counts.tests)) + "]";
    node.append_attribute("name") = without_attachments(name).c_str();
    set(node, "classname", suite.name);
    if (!test.file.empty()) set(node, "file", test.file);
    if (test.line) node.append_attribute("line") = *test.line;
    if (test.time) set(node, "time", seconds(*test.time));
    if (const char* element = element_for(test.result)) {
      pugi::xml_node detail = node.append_child(element);
      if (test.result != Result::Skipped && !test.type.empty()) set(detail, "type", test.type);
      set(detail, "message", test.message);
      detail.text() = without_attachments(test.body).c_str();
    } else if (!test.body.empty()) {
      node.append_child("system-out").text() = without_attachments(test.body).c_str();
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

std::string write_junit(const std::vector<JunitSuite>& suites, std::chrono::milliseconds duration) {
  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  set(declaration, "version", "1.0");
  set(declaration, "encoding", "UTF-8");
  pugi::xml_node root = document.append_child("testsuites");
  set(root, "name", "reproof");
  Counts all;
  for (const JunitSuite& suite : suites) add_suite(root, suite, all);
  all.time = duration;
  set_counts(root, all);
  StringWriter writer;
  document.save(writer, "  ");
  return writer.text;
}

}  // namespace reproof
