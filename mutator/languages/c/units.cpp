#include "mutator/languages/c/units.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "project/file_kinds.hpp"
#include "mutator/languages/c/parser.hpp"
#include "support/stop_signal.hpp"
#include "commands/scan/scope.hpp"
#include "runner/schedule/tasks.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// Who may include whom, going by the names in `#include` lines. It may name too many.
class IncludeGraph {
 public:
  IncludeGraph(const Project& project, const std::vector<scan::Unit>& units) {
    std::set<fs::path> files;
    for (const std::string& file : c_family_files(project)) files.insert(project.root / file);
    for (const scan::Unit& unit : units) {
      files.insert(unit.file);
      for (const std::string& argument : unit.arguments) {
        if (!is_c_family(argument)) continue;
        files.insert(argument);
        includers_[fs::path(argument).filename()].push_back(unit.file);
      }
    }
    for (const fs::path& file : files) read_includes(file);
  }

  [[nodiscard]] std::set<fs::path> files_that_reach(const fs::path& header) const {
    std::set<fs::path> found;
    for (std::vector<fs::path> open{header}; !open.empty();) {
      const auto direct = includers_.find(open.back().filename());
      open.pop_back();
      if (direct == includers_.end()) continue;
      for (const fs::path& file : direct->second) {
        if (found.insert(file).second) open.push_back(file);
      }
    }
    return found;
  }

 private:
  void read_includes(const fs::path& file) {
    const std::string text = try_read_file(file).value_or("");
    for (const std::string_view line : split_lines(text)) {
      const std::size_t open = line.find_first_of("\"<");
      if (open == line.npos || !contains(line.substr(0, open), "include")) continue;
      const std::string_view name = line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1);
      includers_[fs::path(name).filename()].push_back(file);
    }
  }

  std::map<fs::path, std::vector<fs::path>> includers_;
};

}  // namespace

std::vector<std::string> parse_units(const Project& project, const std::vector<scan::Unit>& units,
                                const std::vector<std::shared_ptr<const Source>>& wanted, unsigned jobs,
                                const std::function<void(const scan::Syntax&)>& use) {
  std::map<fs::path, std::shared_ptr<const Source>> by_path;
  for (const auto& source : wanted) by_path[project.root / source->file] = source;
  const scan::WantedSource source_of = [&](const fs::path& path) {
    const auto found = by_path.find(path);
    return found != by_path.end() ? found->second : nullptr;
  };
  std::mutex mutex;
  std::map<fs::path, std::shared_ptr<const Source>> unseen = by_path;
  std::set<const scan::Unit*> parsed;
  const auto parse_all = [&](const std::vector<const scan::Unit*>& batch) {
    parsed.insert(batch.begin(), batch.end());
    run_in_parallel(batch.size(), jobs, [&](unsigned, std::size_t i) {
      die_of_stop_signal();
      for (const scan::Syntax& syntax : scan::parse(*batch[i], source_of)) {
        use(syntax);
        const std::scoped_lock lock(mutex);
        unseen.erase(project.root / syntax.source->file);
      }
    });
  };

  std::vector<const scan::Unit*> batch;
  for (const scan::Unit& unit : units) {
    if (by_path.contains(unit.file)) batch.push_back(&unit);
  }
  parse_all(batch);
  for (std::optional<IncludeGraph> graph; !unseen.empty(); parse_all(batch)) {
    if (!graph) graph.emplace(project, units);
    batch.clear();
    for (const auto& [header, source] : unseen) {
      const std::set<fs::path> reaching = graph->files_that_reach(header);
      const auto reaches = [&](const scan::Unit* unit) { return reaching.contains(unit->file); };
      if (std::ranges::any_of(batch, reaches)) continue;
      const auto next = std::ranges::find_if(units, [&](const scan::Unit& unit) {
        return !parsed.contains(&unit) && reaches(&unit) && fs::exists(unit.file);
      });
      if (next != units.end()) batch.push_back(&*next);
    }
    if (batch.empty()) break;
  }

  std::vector<std::string> missing;
  missing.reserve(unseen.size());
  for (const auto& [path, source] : unseen) missing.push_back(source->file);
  return missing;
}

void find_includers(const Project& project, const std::vector<scan::Unit>& units, Sources& sources,
                    std::vector<scan::Candidate>& candidates) {
  const IncludeGraph graph(project, units);
  const std::vector<std::string> own_files = c_family_files(project);
  std::map<fs::path, std::string> own_units;
  for (const scan::Unit& unit : units) {
    const std::string name = unit.file.lexically_relative(project.root);
    if (std::ranges::binary_search(own_files, name)) own_units[unit.file] = name;
  }
  std::map<std::string, scan::Includers> by_file;
  for (scan::Candidate& candidate : candidates) {
    const auto [entry, is_new] = by_file.try_emplace(candidate.source->file);
    if (is_new) {
      for (const fs::path& file : graph.files_that_reach(project.root / entry->first)) {
        if (own_units.contains(file)) entry->second.push_back(sources.get(own_units.at(file)));
      }
    }
    candidate.includers = entry->second;
  }
}

}  // namespace reproof
