#include "runner/old_suite.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mutator/fixture/suite_files.hpp"
#include "project/git/repository.hpp"
#include "runner/execution/baseline.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using FileNames = std::set<std::string>;

/// A file that did not exist yet holds no test. It is not removed, since today's build may name it.
std::string without_tests(const Source& source) {
  if (!source.file.ends_with(".go")) return "";
  for (const std::string_view line : split_lines(source.bytes)) {
    if (line.starts_with("package ")) return std::string(line) + "\n";
  }
  return "";
}

void add_defect(Mutation& mutation, const std::string& defect) {
  mutation.defect += (mutation.defect.empty() ? "" : "\n") + defect;
}

class OldSuiteReader {
 public:
  OldSuiteReader(const Project& project, const std::string& revision, const Notify& notify)
      : repository_(project),
        commit_(repository_.resolve(revision, "--suite-from")),
        at_(abbreviated(commit_)),
        notify_(notify),
        sources_(project.root) {}

  OldSuite take(std::vector<Fixture>& fixtures) {
    for (Fixture& fixture : fixtures) {
      try {
        read(fixture);
      } catch (const Error& error) {
        for (Mutation& mutation : fixture.mutations)
          add_defect(mutation, "--suite-from: " + std::string(error.what()));
      }
    }
    OldSuite old{.commit = commit_};
    std::vector<std::string> names;
    for (auto& [file, change] : changes_) {
      names.push_back(file + (new_files_.contains(file) ? " (emptied, since it is new)" : ""));
      old.substitutes.push_back(change);
    }
    for (Fixture& fixture : fixtures) {
      for (Mutation& mutation : fixture.mutations) refuse_if_target_is_replaced(mutation);
    }
    notify_(names.empty() ? "no suite file is taken from " + at_ + ", since none differs"
                          : "taking from " + at_ + ": " + shortened(join(names, ", "), 1000));
    return old;
  }

 private:
  void read(Fixture& fixture) {
    if (fixture.suite.empty())
      throw Error("the fixture has no \"suite\", so no file can be taken from " + at_);
    const FileNames files = suite_files(fixture);
    const auto then = repository_.read_files(commit_, {files.begin(), files.end()});
    if (then.empty()) throw Error("none of the fixture's \"suite\" files exists at " + at_);

    std::vector<FileChange> changes;
    for (const std::string& file : files) {
      const auto old = then.find(file);
      if (!fs::exists(root() / file)) {
        if (old == then.end()) continue;
        throw Error(fmt::format(
            "{} is part of the suite at {} and is gone today; create it, empty, for this run", file, at_));
      }
      const auto source = sources_.get(file);
      if (old == then.end()) new_files_.insert(source->file);
      const std::string bytes = old != then.end() ? old->second : without_tests(*source);
      if (bytes != source->bytes)
        changes.push_back({source, {{.length = source->bytes.size(), .text = bytes}}});
    }
    if (!changes.empty()) drop_new_demands(fixture, changes);
    for (const FileChange& change : changes) changes_.try_emplace(change.source->file, change);
  }

  /// Those that the fixture names today or named then. A folder or a glob stands for its files.
  FileNames suite_files(const Fixture& fixture) {
    std::vector<std::string> named = fixture.suite;
    for (const auto& [path, bytes] : repository_.read_files(commit_, {fixture.path})) {
      std::ranges::copy(inspect_fixture_text(path, bytes).fixture.suite, std::back_inserter(named));
    }
    FileNames files;
    for (const std::string& name : named) {
      const std::string path = (root() / name).lexically_normal().lexically_relative(root());
      const bool is_glob = has_glob_sign(path) && !fs::exists(root() / path);
      if (!is_glob && !fs::is_directory(root() / path)) {
        files.insert(path);
        continue;
      }
      const std::string folder = is_glob ? "." : path;
      const std::string listed =
          repository_.git({"ls-files", "-z", "-co", "--exclude-standard", "--", folder}) +
          repository_.git({"ls-tree", "-z", "-r", "--name-only", commit_, "--", folder});
      for (const std::string& file : git_entries(listed)) {
        if (!fs::is_directory(root() / file) && suite_entry_covers(path, file)) files.emplace(file);
      }
    }
    files.erase(fixture.path);
    return files;
  }

  /// The old suite's own baseline still sets how many marks a green run needs.
  void drop_new_demands(Fixture& fixture, const std::vector<FileChange>& changes) {
    fixture.min_ticks.reset();
    for (Mutation& mutation : fixture.mutations) {
      const std::string& marker = mutation.completion_marker;
      const auto has_it_today = [&](const FileChange& change) {
        return contains(change.source->bytes, marker);
      };
      const auto had_it = [&](const FileChange& change) {
        return contains(change.splices.front().text, marker);
      };
      if (std::ranges::none_of(changes, has_it_today) || std::ranges::any_of(changes, had_it)) continue;
      if (dropped_markers_.insert(marker).second)
        notify_(
            fmt::format("the completionMarker \"{}\" is newer than {}, so it is not required", marker, at_));
      mutation.completion_marker.clear();
    }
  }

  void refuse_if_target_is_replaced(Mutation& mutation) const {
    for (const Edit& edit : mutation.edits) {
      std::error_code absent;
      if (!changes_.contains(fs::canonical(root() / edit.file, absent).lexically_relative(root()))) continue;
      return add_defect(mutation,
                        fmt::format("--suite-from: {} is the cell's target and a suite file that differs "
                                    "at {}, so today's code cannot run with that suite",
                                    edit.file, at_));
    }
  }

  [[nodiscard]] const fs::path& root() const { return repository_.project().root; }

  Repository repository_;
  std::string commit_;
  std::string at_;
  const Notify& notify_;
  Sources sources_;
  std::map<std::string, FileChange> changes_;
  FileNames new_files_;
  std::set<std::string> dropped_markers_;
};

}  // namespace

OldSuite take_old_suite(const Project& project, const std::string& revision, std::vector<Fixture>& fixtures,
                        const Notify& notify) {
  if (std::ranges::all_of(fixtures, [](const Fixture& fixture) { return fixture.suite.empty(); }))
    throw Error("--suite-from needs a fixture whose \"suite\" lists the files to take from " + revision);
  return OldSuiteReader(project, revision, notify).take(fixtures);
}

void put_in_old_suite(const TrialRunner& runner, const Plan& plan, Progress& progress) {
  if (plan.substitutes.empty() || plan.suites.empty()) return;
  for (const Suite& suite : plan.suites) observe_builds(runner, suite, progress);
  if (!should_stop(runner.deadline)) runner.workspace.substitute(plan.substitutes);
}

void note_old_suite(Report& report, const std::string& commit) {
  report.suite_revision = commit;
  const std::string at = abbreviated(commit);
  for (BaselineResult& baseline : report.baselines) {
    if (!baseline.failure.empty()) baseline.failure += " with the suite files of " + at;
  }
  for (CellResult& cell : report.cells) {
    const auto baseline = std::ranges::find_if(report.baselines, [&](const BaselineResult& other) {
      return other.build == cell.build && other.command == cell.command;
    });
    if (cell.runs == 0 || cell.verdict == Verdict::Killed || baseline == report.baselines.end()) continue;
    const auto is_named = [&](const std::string& check) {
      return contains(check, cell.expect_red) || cell.expect_red.ends_with(check);
    };
    if (!baseline->checks.empty() && std::ranges::none_of(baseline->checks, is_named))
      cell.why += fmt::format("; the suite of {} reports no check \"{}\"", at, cell.expect_red);
  }
}

}  // namespace reproof
