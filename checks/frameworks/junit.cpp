// JUnit XML results files.

#include <fmt/format.h>

#include <pugixml.hpp>

#include "checks/frameworks/junit_stream.hpp"
#include "checks/frameworks/parser.hpp"
#include "checks/records/infra_failure.hpp"
#include "checks/records/lines.hpp"
#include "checks/records/load_errors.hpp"
#include "support/error.hpp"

namespace reproof::output {
namespace {

std::string name_of(const pugi::xml_node& test) {
  std::string name = clean_text(test.attribute("name").value());
  const std::string group = clean_text(test.attribute("classname").value());
  // CTest repeats the name, while node and Catch2 put in a class that the user never wrote.
  if (is_any(group, {"", name, "test"}) || group.ends_with(".global")) return name;
  return group + "." + name;
}

InfraFailure cause_in_failure(std::string_view line) {
  return is_load_error(line) ? InfraFailure::NotStarted : infra_failure_in(line);
}

void read_failure(const pugi::xml_node& failure, CheckRecorder& out) {
  const std::string_view type = failure.attribute("type").value();
  const std::string message = clean_text(failure.attribute("message").value());
  out.blame(message == "Timeout" ? InfraFailure::Timeout : infra_failure_in(type));
  if (starts_with_any(message, {"failed on setup with ", "failed on teardown with "}))
    out.blame(InfraFailure::Hook);
  for (const std::string_view line : split_lines(message)) {
    out.blame(cause_in_failure(trim(line)));
    out.detail(trim(line));
    out.message(trim(line));
  }
  // The text may quote source, so it can only give a cause.
  const std::string text = clean_text(failure.text().get());
  out.excerpt(before(trim(text), "\n"));
  for (const std::string_view line : split_lines(text)) out.blame(cause_in_failure(trim(line)));
}

/// node writes the same for a script that failed an assertion as for one that did not load.
bool is_unexplained_script(const pugi::xml_node& test) {
  const pugi::xml_node failure = test.child("failure");
  return names_a_script(test.attribute("name").value()) &&
         std::string_view(failure.attribute("type").value()) == "testCodeFailure" &&
         contains(failure.text().get(), "exitCode: ");
}

/// CTest 3.25 writes the same for a test that timed out as for one that failed.
bool is_unexplained_by_ctest(const pugi::xml_node& test) {
  if (std::string_view(test.attribute("status").value()) != "fail" ||
      !std::string_view(test.child("failure").attribute("message").value()).empty())
    return false;
  TranscriptBuilder inner({});
  Parser parser(inner, Parser::Stream::Replayed);
  const std::string output = clean_text(test.child("system-out").text().get());
  for (const std::string_view line : split_lines(output)) parser.read({.text = line});
  parser.finish();
  return inner.so_far().failed.empty() && parser.any_cause() == InfraFailure::None;
}

void read_test(const pugi::xml_node& test, CheckRecorder& out) {
  const std::string name = name_of(test);
  if (is_unexplained_script(test))
    return out.builder().add({.name = name, .cause = InfraFailure::NotStarted, .is_vague = true});
  if (is_unexplained_by_ctest(test))
    return out.builder().add({.name = name, .cause = InfraFailure::Cancelled, .is_vague = true});
  const std::string_view status = test.attribute("status").value();
  if (const pugi::xml_node skipped = test.child("skipped");
      skipped || is_any(status, {"notrun", "disabled"})) {
    const std::string_view reason = skipped.attribute("message").value();
    const bool not_started = starts_with_any(
        reason, {"Unable to find executable", "Required Files Missing", "Fixture dependency failed"});
    out.open(name, not_started ? Outcome::Failed : Outcome::Skipped);
    if (not_started) out.blame(InfraFailure::NotStarted);
  } else if (test.child("failure") || test.child("error")) {
    out.open(name, Outcome::Failed);
    if (!test.child("failure")) out.note_crash();
    if (contains(name, "Test suite failed to run")) out.blame(InfraFailure::NotStarted);
    for (const pugi::xml_node child : test.children()) {
      if (is_any(child.name(), {"failure", "error"})) read_failure(child, out);
    }
    // CTest gives no text of its own, only the test's output.
    if (status == "fail") {
      const std::string text = clean_text(test.child("system-out").text().get());
      for (const std::string_view line : split_lines(text)) out.blame(infra_failure_in(trim(line)));
    }
  } else {
    out.open(name, Outcome::Passed);
  }
  out.close();
}

}  // namespace

void read_junit(const ByteSource& source, TranscriptBuilder& builder) {
  CheckRecorder recorder(builder);
  for_each_test_case(source, [&](const pugi::xml_node& test) { read_test(test, recorder); });
}

void for_each_test_case(const ByteSource& source, const std::function<void(const pugi::xml_node&)>& take) {
  pugi::xml_document document;
  TestCaseCutter cutter([&](std::string_view element) {
    const auto parsed =
        document.load_buffer(element.data(), element.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!parsed)
      throw Error(fmt::format("the JUnit file is not valid XML: {} in a test case", parsed.description()));
    take(document.document_element());
  });
  source([&](std::string_view chunk) { cutter.feed(chunk); });
  cutter.finish();
}

}  // namespace reproof::output
