#include "mutator/languages/c/language.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include "mutator/languages/c/body_switch.hpp"
#include "mutator/languages/c/finder.hpp"
#include "mutator/languages/c/schemata.hpp"
#include "mutator/languages/c/units.hpp"
#include "project/file_kinds.hpp"
#include "support/ascii.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

std::optional<fs::path> database_in(const std::vector<fs::path>& builds) {
  for (const fs::path& build : builds) {
    if (auto database = fs::is_regular_file(build) ? build : find_compile_database(build)) return database;
  }
  return std::nullopt;
}

std::vector<Unit> units_of(const std::vector<fs::path>& builds) {
  const auto database = database_in(builds);
  return database ? load_compile_database(*database) : std::vector<Unit>();
}

/// Enough to find a function's body where nothing says how a file is compiled.
std::vector<Unit> guessed_units(const ParseRequest& request) {
  const fs::path& root = request.project.root;
  std::set<Unit> units;
  for (const auto& source : request.files) {
    Unit unit{root / source->file, {"cc", "-I" + root.string(), "-I" + (root / "include").string()}};
    if (unit.file.extension() != ".c") unit.arguments.insert(unit.arguments.end(), {"-xc++", "-std=gnu++20"});
    units.insert(std::move(unit));
  }
  return {units.begin(), units.end()};
}

std::map<const Source*, Syntax> views_of(const ParseRequest& request, const std::vector<Unit>& units) {
  std::mutex mutex;
  std::map<const Source*, Syntax> views;
  if (units.empty()) return views;
  parse_units(request, units, [&](const Syntax& syntax) {
    const std::scoped_lock lock(mutex);
    views.try_emplace(syntax.source.get(), syntax);
  });
  return views;
}

bool includes_a_test_framework(std::string_view line) {
  constexpr std::array headers{"gtest/gtest.h", "gmock/gmock.h", "catch2/", "catch.hpp",
                               "doctest.h",     "boost/test/",   "cmocka.h"};
  return line.starts_with("#include") &&
         std::ranges::any_of(headers, [&](const char* header) { return contains(line, header); });
}

class CLanguage final : public Language {
  [[nodiscard]] std::string_view name() const override { return "c"; }
  [[nodiscard]] bool owns(const fs::path& file) const override { return is_c_family(file); }

  [[nodiscard]] bool is_test(const fs::path& file, std::string_view text) const override {
    return (contains(lower_case(file.stem()), "test") && contains(text, "int main")) ||
           std::ranges::any_of(split_lines(text), includes_a_test_framework);
  }

  std::vector<std::string> find_candidates(const ParseRequest& request, const OperatorChoice& operators,
                                           Sources& sources, CandidateSet& found) const override {
    const std::vector<Unit> units = units_of(request.builds);
    const auto add = [&](const Syntax& syntax) {
      found.add(*syntax.source, scan::find_candidates(syntax, operators),
                [&](std::size_t offset) { return syntax.line_at(offset); });
    };
    std::vector<std::string> unseen = parse_units(request, units, add, GuardMacros::WrittenOut);
    std::set<std::string> files;
    for (const Candidate& candidate : found.candidates) files.insert(candidate.source->file);
    const auto includers = find_includers(request.project, units, files, sources);
    for (Candidate& candidate : found.candidates) candidate.includers = includers.at(candidate.source->file);
    return unseen;
  }

  [[nodiscard]] Insertion switch_for(const Candidate& candidate, std::size_t slot) const override {
    return switch_insertion(candidate, slot);
  }

  [[nodiscard]] Insertion probe_for(const Candidate& candidate, std::size_t slot,
                                    AtCompileTime manner) const override {
    return reach_insertion(candidate, slot, manner);
  }

  void probe_changes(const ParseRequest& request,
                     const std::multimap<std::size_t, const FileChange*>& changes,
                     Probes& probes) const override {
    const auto views = views_of(request, units_of(request.builds));
    for (const auto& [slot, change] : changes) {
      const auto view = views.find(change->source.get());
      for (const Splice& splice : change->splices) {
        auto own =
            view != views.end() ? reach_insertions(view->second, splice, slot) : std::vector<Insertion>();
        if (own.empty() || !insertions_cover(view->second, splice, own)) probes.partial.insert(slot);
        std::ranges::move(own, std::back_inserter(probes.insertions));
      }
    }
  }

  [[nodiscard]] std::vector<Insertion> switch_changes(
      const ParseRequest& request,
      const std::multimap<std::size_t, const FileChange*>& changes) const override {
    const auto database = database_in(request.builds);
    const auto views =
        views_of(request, database ? load_compile_database(*database) : guessed_units(request));
    const bool warnings_may_be_errors = !database || has_fatal_warnings(*database);
    std::vector<Insertion> insertions;
    for (const auto& [slot, change] : changes) {
      if (const auto view = views.find(change->source.get()); view != views.end())
        std::ranges::move(body_switches(view->second, *change, slot, warnings_may_be_errors),
                          std::back_inserter(insertions));
    }
    return insertions;
  }

  [[nodiscard]] Mutant instrumented(std::vector<Insertion> insertions, const fs::path& table,
                                    std::size_t slots) const override {
    return instrument(std::move(insertions), table, slots);
  }

  [[nodiscard]] std::set<std::size_t> blamed_slots(const std::vector<Insertion>& insertions,
                                                   std::string_view build_output) const override {
    std::set<std::size_t> copies = slots_of_broken_copies(build_output);
    return copies.empty() ? slots_to_blame(insertions, build_output) : copies;
  }

  void ease_build(Mutant& mutant, const Candidate& candidate) const override {
    add_build_aids(mutant, candidate);
  }

  [[nodiscard]] Mutant reworded(std::span<const Candidate* const> candidates) const override {
    return with_comments_in(candidates);
  }

  [[nodiscard]] std::map<std::string, Includers> includers_of(const fs::path& root,
                                                              const std::vector<fs::path>& builds,
                                                              const std::set<std::string>& files,
                                                              Sources& sources) const override {
    const auto is_header = [](const fs::path& file) {
      return !lower_case(file.extension()).starts_with(".c");
    };
    if (std::ranges::none_of(files, is_header)) return {};
    const std::vector<Unit> units = units_of(builds);
    if (units.empty()) return {};
    return find_includers(open_project(root), units, files, sources);
  }
};

}  // namespace

const Language& c_language() {
  static const CLanguage language;
  return language;
}

}  // namespace reproof::scan
