#include "runner/execution/stale_programs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mutator/generate/switch_table.hpp"
#include "mutator/languages/languages.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// The loader gives a program's name as it was called, so one that is not absolute stands for each executable
/// of that name. A symbol table names the units that a program was built from.
constexpr const char* search_programs = R"(export LC_ALL=C
find "{0}" -name 'log.*' -exec sed -n -e 's/.*initialize program: //p' -e 's/.*calling init: //p' {{}} + | sort -u >"{0}/ran"
{{ grep '^/' "{0}/ran" | grep -Ev '^/(usr/)?(s?bin|lib[^/]*)/'
  find {1} -type f -perm -100 | awk -F/ 'FILENAME != "-" {{ if ($1 != "") ran[$NF]; next }} $NF in ran' "{0}/ran" -
}} 2>/dev/null | tr '\n' '\0' | xargs -0r grep -saHzoxF{2} --)";

using NameSet = std::set<std::string>;

/// By probed file: the names of the units that compile it.
std::map<std::string, NameSet> units_by_file(const std::vector<scan::Insertion>& probes) {
  std::map<std::string, NameSet> units;
  for (const scan::Insertion& probe : probes) {
    if (!scan::language_of(probe.source->file)->marks_programs()) continue;
    const auto [entry, is_new] = units.try_emplace(probe.source->file);
    if (!is_new) continue;
    entry->second.insert(fs::path(probe.source->file).filename());
    for (const auto& unit : probe.includers) entry->second.insert(fs::path(unit->file).filename());
  }
  return units;
}

/// As arguments of grep, in lots that fit in a shell line.
std::vector<std::string> pattern_lots(const std::map<std::string, NameSet>& units) {
  constexpr std::size_t most_bytes = 60'000;
  NameSet patterns;
  for (const auto& [file, names] : units) {
    patterns.insert(names.begin(), names.end());
    patterns.insert(scan::probe_mark(file));
  }
  std::vector<std::string> lots;
  for (const std::string& pattern : patterns) {
    if (lots.empty() || lots.back().size() > most_bytes) lots.emplace_back();
    lots.back() += " -e " + shell_quote(pattern);
  }
  return lots;
}

std::string places_of(const Plan& plan) {
  std::string places = ".";
  for (const fs::path& output : plan.outputs) places += " " + shell_quote(output.string());
  return places;
}

std::string as_find_date(std::chrono::system_clock::time_point moment) {
  const auto count = std::chrono::nanoseconds(moment.time_since_epoch()).count();
  return fmt::format("@{}.{:09}", count / std::nano::den, count % std::nano::den);
}

}  // namespace

std::string ProgramCheck::describe() const {
  std::vector<std::string> parts;
  parts.reserve(stale.size());
  for (const auto& [file, program] : stale) parts.push_back(fmt::format("{} (in {})", file, program));
  return "the suite runs code that the build does not renew, so no probe can show what it leaves out of " +
         shortened(join(parts, ", "), 300);
}

std::optional<ProgramCheck> check_programs(const Plan& plan, const Suite& suite,
                                           const std::vector<scan::Insertion>& probes,
                                           const RunTests& run_tests) {
  const std::string folder = fmt::format("${}/loader", wire_dir_variable);
  const TrialRecord logged = run_tests(
      {.line = fmt::format("mkdir -p \"{0}\"; export LD_DEBUG=libs LD_DEBUG_OUTPUT=\"{0}/log\"\n{1}", folder,
                           suite.command)});
  if (logged.suite.kind != JobEnding::Kind::Exited) return std::nullopt;

  const std::string places = places_of(plan);
  const std::map<std::string, NameSet> units = units_by_file(probes);
  std::string matches;
  for (const std::string& patterns : pattern_lots(units)) {
    const TrialRecord search =
        run_tests({.line = fmt::format(fmt::runtime(search_programs), folder, places, patterns),
                   .tap = [&](std::string_view chunk) { matches += chunk; }});
    if (search.suite.kind != JobEnding::Kind::Exited) return std::nullopt;
  }
  // By the program's name, so that an old one in another build folder is not taken for the one that ran.
  std::map<std::string, NameSet> held;
  for (const std::string_view match : split(matches, '\0')) {
    if (const std::size_t colon = match.rfind(':'); colon != match.npos)
      held[fs::path(match.substr(0, colon)).filename()].emplace(match.substr(colon + 1));
  }
  ProgramCheck check{logged.table};
  for (const auto& [file, names] : units) {
    const std::string mark = scan::probe_mark(file);
    for (const auto& program : held) {
      const auto is_held = [&](const std::string& name) { return program.second.contains(name); };
      if (!is_held(mark) && std::ranges::any_of(names, is_held)) check.stale[file] = program.first;
    }
  }
  return check;
}

std::string find_kept_result(const Plan& plan, const TimeSpan& first_tests, const RunTests& run_tests) {
  if (first_tests.began == first_tests.ended) return "";
  std::string file;
  run_tests({.line = fmt::format(
                 "find {} \\( -name .git -o -name .reproof -o -name __pycache__ \\) -prune -o -type f "
                 "-newermt {} ! -newermt {} -print -quit 2>/dev/null",
                 places_of(plan), as_find_date(first_tests.began - std::chrono::nanoseconds(1)),
                 as_find_date(first_tests.ended)),
             .tap = [&](std::string_view chunk) { file += chunk; }});
  return std::string(trim(file));
}

}  // namespace reproof
