#include "mutator/languages/c/units.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "mutator/languages/c/parse_cache.hpp"
#include "project/file_kinds.hpp"
#include "project/files/listing.hpp"
#include "support/parallel.hpp"
#include "support/stop_signal.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

std::vector<std::string> c_family_files(const Project& project) {
  return list_regular_files(project, is_c_family);
}

/// Who may include whom, going by the names in `#include` lines. It may name too many.
class IncludeGraph {
 public:
  IncludeGraph(const Project& project, const std::vector<Unit>& units) {
    std::set<fs::path> files;
    for (const std::string& file : c_family_files(project)) files.insert(project.root / file);
    for (const Unit& unit : units) {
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

std::vector<std::string> parse_units(const ParseRequest& request, const std::vector<Unit>& units,
                                     const std::function<void(const Syntax&)>& use, GuardMacros macros) {
  const Project& project = request.project;
  std::map<fs::path, std::shared_ptr<const Source>> by_path;
  for (const auto& source : request.files) by_path[project.root / source->file] = source;
  const WantedSource source_of = [&](const fs::path& path) {
    const auto found = by_path.find(path);
    return found != by_path.end() ? found->second : nullptr;
  };
  ParseCache cache(project);
  std::mutex mutex;
  std::map<fs::path, std::shared_ptr<const Source>> unseen = by_path;
  std::set<const Unit*> parsed;
  const auto parse_all = [&](const std::vector<const Unit*>& batch) {
    parsed.insert(batch.begin(), batch.end());
    run_in_parallel(batch.size(), request.jobs, [&](unsigned, std::size_t i) {
      die_of_stop_signal();
      for (const Syntax& syntax : cache.parse(*batch[i], source_of, macros)) {
        use(syntax);
        const std::scoped_lock lock(mutex);
        unseen.erase(project.root / syntax.source->file);
      }
    });
  };

  std::vector<const Unit*> batch;
  for (const Unit& unit : units) {
    if (by_path.contains(unit.file)) batch.push_back(&unit);
  }
  parse_all(batch);
  for (std::optional<IncludeGraph> graph; !unseen.empty(); parse_all(batch)) {
    if (!graph) graph.emplace(project, units);
    batch.clear();
    for (const auto& [header, source] : unseen) {
      const std::set<fs::path> reaching = graph->files_that_reach(header);
      const auto reaches = [&](const Unit* unit) { return reaching.contains(unit->file); };
      if (std::ranges::any_of(batch, reaches)) continue;
      const auto next = std::ranges::find_if(units, [&](const Unit& unit) {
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

std::map<std::string, Includers> find_includers(const Project& project, const std::vector<Unit>& units,
                                                const std::set<std::string>& files, Sources& sources) {
  const IncludeGraph graph(project, units);
  const std::vector<std::string> own_files = c_family_files(project);
  std::map<fs::path, std::string> own_units;
  for (const Unit& unit : units) {
    const std::string name = unit.file.lexically_relative(project.root);
    if (std::ranges::binary_search(own_files, name)) own_units[unit.file] = name;
  }
  std::map<std::string, Includers> by_file;
  for (const std::string& name : files) {
    Includers& includers = by_file[name];
    for (const fs::path& file : graph.files_that_reach(project.root / name)) {
      if (own_units.contains(file)) includers.push_back(sources.get(own_units.at(file)));
    }
  }
  return by_file;
}

}  // namespace reproof::scan
