#include "checks/frameworks/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "support/environment.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Tests = std::vector<ListedTest>;
using Some = std::span<const ListedTest>;
using Prefixes = std::initializer_list<std::string_view>;

void add(Tests& tests, std::string name) { tests.push_back({std::move(name), tests.size() + 1}); }

bool has_argument(const PlainCommand& command, Prefixes prefixes) {
  return std::ranges::any_of(command.words, [&](const std::string& word) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
  });
}

/// A script may take an added argument for something else, so only a compiled program gets one.
std::string if_compiled(const PlainCommand& command, const std::string& steps) {
  return fmt::format("{}[ \"$(head -c 4 {} | tail -c 3)\" = ELF ] && {{ {}; }} 2>/dev/null", command.lead,
                     shell_quote(command.words.front()), steps);
}

/// With a backslash before each ASCII sign, as both Catch2's filters and CTest's patterns take it.
std::string escaped_names(Some tests, std::string_view separator) {
  std::vector<std::string> names;
  for (const ListedTest& test : tests) {
    std::string& name = names.emplace_back();
    for (const char c : test.name) {
      if (c != '_' && std::ispunct(static_cast<unsigned char>(c)) != 0) name += '\\';
      name += c;
    }
  }
  return join(names, separator);
}

constexpr Framework googletest{.list =
                                   [](const PlainCommand& command) {
                                     return if_compiled(command, command.call + " --gtest_list_tests");
                                   },
                               .read =
                                   [](const PlainCommand&, std::string_view listing) {
                                     Tests tests;
                                     std::string suite;
                                     for (const std::string_view line : split_lines(listing)) {
                                       const std::string name(trim(line.substr(0, line.find("  #"))));
                                       if (!line.starts_with("  ")) {
                                         suite = name.ends_with('.') && !contains(name, " ") ? name : "";
                                       } else if (!suite.empty()) {
                                         add(tests, suite + name);
                                       }
                                     }
                                     return tests;
                                   },
                               .select =
                                   [](const PlainCommand& command, Some tests) {
                                     std::vector<std::string> names;
                                     for (const ListedTest& test : tests) names.push_back(test.name);
                                     // Before release 1.11, the flag of the same name is an error.
                                     return fmt::format("{}GTEST_FAIL_FAST=1 {} {}", command.lead,
                                                        command.call,
                                                        shell_quote("--gtest_filter=" + join(names, ":")));
                                   }};

bool has_catch2_totals(std::string_view output) {
  return contains(output, "All tests passed (") || contains(output, "\nassertions: ");
}

constexpr Framework catch2{
    .list =
        [](const PlainCommand& command) {
          // Version 2, whose exit code is the number of tests, and then version 3.
          return if_compiled(command, fmt::format("{0} --list-test-names-only | grep . || "
                                                  "{0} --list-tests --verbosity quiet",
                                                  command.call));
        },
    .read =
        [](const PlainCommand&, std::string_view listing) {
          Tests tests;
          // It ran its tests, so it is some other framework.
          if (has_catch2_totals(listing)) return tests;
          for (std::string_view name : split_lines(listing)) {
            if (name.starts_with("\"#") && name.ends_with('"')) name = name.substr(1, name.size() - 2);
            // No escape keeps a star at either end from matching other tests.
            if (!name.empty() && !name.starts_with('*') && !name.ends_with('*'))
              add(tests, std::string(name));
          }
          return tests;
        },
    .select =
        [](const PlainCommand& command, Some tests) {
          const bool aborts = has_argument(command, {"-a", "-x", "--abort"});
          return command.lead + command.call + (aborts ? " " : " --abort ") +
                 shell_quote(escaped_names(tests, ","));
        },
    // Names match whatever their case, so one may bring in a hidden twin.
    .ran_only =
        [](Some tests, std::string_view output) {
          return contains(output, " in " + counted(tests.size(), "test case") + ")") ||
                 contains(replace_all(output, " ", ""), fmt::format("\ntestcases:{}|", tests.size()));
        }};

constexpr Framework doctest{
    .list =
        [](const PlainCommand& command) {
          return if_compiled(command, command.call + " --dt-list-test-cases --dt-no-colors");
        },
    .read =
        [](const PlainCommand&, std::string_view listing) {
          Tests tests;
          int rules = 0;
          for (const std::string_view line : split_lines(listing)) {
            if (line.starts_with("==========")) {
              ++rules;
            } else if (rules == 1) {
              add(tests, std::string(line));
            }
          }
          return tests;
        },
    .select =
        [](const PlainCommand& command, Some tests) {
          return fmt::format("{}{} --dt-abort-after=1 --dt-first={} --dt-last={}", command.lead, command.call,
                             tests.front().number, tests.back().number);
        }};

/// Leaves the line empty if a property gives the test a meaning beyond its program's exit code.
void find_direct_line(const PlainCommand& command, const nlohmann::json& test, ListedTest& listed) {
  // The fixtures that a scan emits name a check of the program, so the command must show those.
  if (command.sets_variables || !has_argument(command, {"--output-on-failure", "-V", "--verbose"})) return;
  if (has_argument(command, {"--timeout", "--preset"})) return;
  std::string line = command.lead;
  for (const auto& property : test.value("properties", nlohmann::json::array())) {
    const std::string name = property.at("name");
    if (name == "WORKING_DIRECTORY") {
      line += "cd " + shell_quote(property.at("value").get<std::string>()) + " && ";
    } else if (name == "ENVIRONMENT") {
      for (const auto& entry : property.at("value"))
        line += "export " + shell_quote(entry.get<std::string>()) + " && ";
    } else if (name == "TIMEOUT") {
      const std::chrono::duration<double> timeout(property.at("value").get<double>());
      if (timeout.count() > 0) listed.timeout = std::chrono::floor<std::chrono::milliseconds>(timeout);
    } else if (name != "LABELS" && name != "COST" && name != "PROCESSORS" && name != "RUN_SERIAL") {
      return;
    }
  }
  if (!test.contains("command")) return;
  for (const auto& word : test.at("command")) line += shell_quote(word.get<std::string>()) + " ";
  listed.direct_line = line;
}

constexpr Framework ctest{
    .list =
        [](const PlainCommand& command) {
          return command.lead + command.call + " --show-only=json-v1 2>/dev/null";
        },
    .read =
        [](const PlainCommand& command, std::string_view listing) {
          Tests tests;
          try {
            // `--test-dir` is announced before the document.
            const auto document =
                nlohmann::json::parse(listing.substr(std::min(listing.find("{\n"), listing.size())));
            for (const auto& test : document.at("tests")) {
              add(tests, test.at("name"));
              find_direct_line(command, test, tests.back());
            }
          } catch (const nlohmann::json::exception&) {
            tests.clear();
          }
          return tests;
        },
    .select =
        [](const PlainCommand& command, Some tests) {
          // Only the program's own output says whether it can be split further.
          const bool may_split = tests.size() == 1 && !tests.front().direct_line.empty();
          return fmt::format("{}{} --stop-on-failure{} -R {}", command.lead, command.call,
                             may_split ? " -V" : "", shell_quote("^(" + escaped_names(tests, "|") + ")$"));
        }};

}  // namespace

const Framework* framework_of(const PlainCommand& command, std::string_view output) {
  if (fs::path(command.words.front()).filename() == "ctest") {
    return has_argument(command, {"-I", "-U", "-S", "-D", "-T", "-M", "--union", "--tests-information",
                                  "--rerun-failed", "--script", "--dashboard", "--test-action",
                                  "--test-model", "--build-and-test", "--repeat"})
               ? nullptr
               : &ctest;
  }
  if (contains(output, "[==========]")) {
    const bool is_sharded = contains(command.lead + command.call, "GTEST_TOTAL_SHARDS") ||
                            !environment_variable("GTEST_TOTAL_SHARDS").empty();
    return is_sharded ? nullptr : &googletest;
  }
  if (contains(output, "[doctest]")) {
    return has_argument(command, {"-f=", "-l=", "--first", "--last", "-dt-f=", "-dt-l=", "--dt-f", "--dt-l"})
               ? nullptr
               : &doctest;
  }
  if (has_catch2_totals(output))
    return has_argument(command, {"--shard", "-f", "--input-file"}) ? nullptr : &catch2;
  return nullptr;
}

}  // namespace reproof
