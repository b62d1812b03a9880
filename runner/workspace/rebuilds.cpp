#include "runner/workspace/rebuilds.hpp"

#include <algorithm>
#include <set>

#include "project/tree_walk.hpp"
#include "runner/workspace/run_token.hpp"

namespace reproof {
namespace {

/// False if the rebuild has nothing to replace: no file that it may own was written from its start time until
/// `restored`, and left as it is since.
bool is_needed(const Journal::Rebuild& rebuild, const Journal& journal, const fs::path& root,
               FileTime restored) {
  if (!rebuild.if_written_since) return true;
  std::set<fs::path> targets;
  for (const Journal::Touched& touched : journal.touched) targets.insert(root / touched.file);
  bool written = false;
  walk_tree(root, [&](const fs::path& path, const struct stat& status) {
    const FileTime changed = to_file_time(status.st_ctim);
    written = written || (!S_ISDIR(status.st_mode) && changed >= *rebuild.if_written_since &&
                          changed <= restored && !targets.contains(path) && !is_own_output(status));
  });
  return written;
}

}  // namespace

void PendingRebuilds::add(Journal::Rebuild rebuild) {
  const auto known = std::ranges::find(lines_, rebuild.line, &Journal::Rebuild::line);
  if (known != lines_.end()) {
    rebuild.must_pass = rebuild.must_pass || known->must_pass;
    rebuild.if_written_since = std::min(rebuild.if_written_since, known->if_written_since);
    lines_.erase(known);
  }
  lines_.push_back(std::move(rebuild));
}

void PendingRebuilds::add_all(const PendingRebuilds& others) {
  for (const Journal::Rebuild& rebuild : others.lines_) add(rebuild);
}

void PendingRebuilds::forget(const std::string& line) {
  std::erase_if(lines_, [&](const Journal::Rebuild& pending) { return pending.line == line; });
}

bool PendingRebuilds::contains(const std::string& line) const {
  return std::ranges::count(lines_, line, &Journal::Rebuild::line) > 0;
}

std::vector<Rebuilt> run_rebuilds(const Journal& journal, const fs::path& root, const JobRunner& run) {
  const FileTime restored = WallClock::now();
  std::vector<Rebuilt> results;
  bool build_failed = false;
  for (const Journal::Rebuild& rebuild : journal.rebuilds) {
    // After a failed build, the suite's command would run the mutant's program.
    if ((build_failed && !rebuild.must_pass) || !is_needed(rebuild, journal, root, restored)) continue;
    results.push_back(
        {rebuild, run({rebuild.line, root, run_environment(journal.run_token), rebuild.timeout})});
    build_failed = build_failed || (rebuild.must_pass && !results.back().is_settled());
  }
  return results;
}

}  // namespace reproof
