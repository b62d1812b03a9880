#include "testing/scanned_project.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace reproof::testing {

ScannedProject::ScannedProject(const std::string& library, const std::string& declarations,
                               const std::string& checks, Language language)
    : library_file(language == Language::C89 ? "lib.c" : "lib.cpp") {
  const std::string compiler = language == Language::C89 ? "cc -std=c89 -D_GNU_SOURCE" : "c++ -std=c++20";
  const std::string strict = compiler + " -Wall -Wextra -Wshadow -Wconversion -pedantic -Werror";
  const std::string suite = language == Language::C89 ? "test.c" : "test.cpp";
  write("lib.h", declarations + "\n");
  write(library_file, "#include \"lib.h\"\n" + library + "\n");
  write(suite, R"(#include <stdio.h>
#include "lib.h"
static int bad;
static void check(const char* name, int ok) { printf("  %s %s\n", ok ? "ok  " : "FAIL", name); bad |= !ok; }
int main(int argc, char** argv) {
)" + checks + "\nreturn bad;\n}\n");
  write("Makefile", fmt::format("t: lib.o test.o\n\t{0} -pthread $^ -o $@\nlib.o: {2} lib.h\n\t{1} -c $<\n"
                                "test.o: {3} lib.h\n\t{0} -c $<\n",
                                compiler, strict, library_file, suite));
  write(".gitignore", "*.o\nt\n");
  write("compile_commands.json", fmt::format(R"([{{"directory": {}, "file": "{}", "command": "{} -c {}"}}])",
                                             json_string(root), library_file, strict, library_file));
}

Outcome ScannedProject::scan(Words flags) const {
  const std::map<std::string, std::string> defaults{
      {"--build", "make"}, {"--command", "./t"}, {"--timeout", "2m"}, {"--json", report_file()}};
  for (const auto& [name, value] : defaults) {
    if (std::ranges::count(flags, name) == 0) flags.insert(flags.end(), {name, value});
  }
  flags.insert(flags.begin(), "scan");
  return reproof(flags);
}

Outcome scan_of(const SampleProject& project, Words flags) {
  flags.insert(flags.begin(), {"scan", "--timeout", "2m", "--json", project.report_file()});
  return project.reproof(flags);
}

Words column(const Outcome& outcome, const std::string& key) {
  if (outcome.report.empty()) throw std::runtime_error("no report: " + outcome.text);
  const auto report = nlohmann::json::parse(outcome.report);
  Words values;
  for (const auto& cell : report.at("cells"))
    values.push_back(cell.at(key).is_string() ? cell.at(key).get<std::string>() : cell.at(key).dump());
  return values;
}

std::string of(const Outcome& outcome, const std::string& operator_name, const std::string& original,
               const std::string& key) {
  const Words operators = column(outcome, "operator");
  const Words originals = column(outcome, "original");
  for (size_t i = 0; i < operators.size(); ++i) {
    if (operators[i] == operator_name && originals[i] == original) return column(outcome, key)[i];
  }
  throw std::runtime_error("no " + operator_name + " of " + original + ": " + outcome.text);
}

}  // namespace reproof::testing
