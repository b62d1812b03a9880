#include "runner/resume/results_store.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "project/git/status.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

constexpr std::chrono::days kept_for{14};

std::vector<const Fixture*> fixtures_of(const Plan& plan) {
  std::set<const Fixture*> fixtures;
  for (const Cell& cell : plan.cells) fixtures.insert(cell.fixture);
  return {fixtures.begin(), fixtures.end()};
}

/// Each selection has its own file, so that a run of one cell does not replace the results of a long run.
std::string file_name(const Project& project, const Plan& plan, const Workspace& workspace,
                      const RunOptions& options) {
  std::set<std::string> names(options.plan.only.begin(), options.plan.only.end());
  for (const Cell& cell : plan.cells)
    names.insert(cell.fixture->path.empty() ? cell.mutation->id : cell.fixture->path);
  const Shard shard = options.plan.shard.value_or(Shard());
  constexpr std::size_t length = 24;
  return sha256(fmt::format("{} {} {}/{} {}", project.root.lexically_relative(project.top).string(),
                            workspace.name(), shard.index, shard.count,
                            sha256_of_fields({names.begin(), names.end()})))
      .substr(0, length);
}

/// Hashing the program would cost more than a small run does.
std::string stamp_of_program() {
  struct stat status{};
  if (::stat("/proc/self/exe", &status) != 0) return random_hex(8);
  return fmt::format("{} {}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

Settings conditions_of(const Project& project, const Plan& plan, const RunOptions& options) {
  Settings settings = settings_of(fixtures_of(plan), options);
  settings["reproof itself"] = stamp_of_program();
  settings["the commit"] = head_commit(project).value_or("");
  if (project.root != project.top) settings["the repository's uncommitted work"] = digest_work(project);
  std::map<std::string, std::string> substitutes;
  for (const FileChange& change : plan.substitutes) substitutes[change.source->file] = mutated_bytes(change);
  settings["--suite-from"] += digest_of(substitutes);
  return settings;
}

/// In place the run itself rewrites the targets, which therefore count by their content, and compiled files,
/// which do not count.
FileStamps stamp_plan(const Project& project, const Plan& plan, bool in_place) {
  FileStamps stamps = stamp_inputs(project, in_place ? CompiledFiles::LeftOut : CompiledFiles::Stamped);
  for (const std::string& name : plan.essential_files()) {
    if (!name.empty() && !stamps.contains(name))
      stamps[name] = sha256(try_read_file(project.root / name).value_or(""));
  }
  const auto by_content = [&](const Source& source) { stamps[source.file] = sha256(source.bytes); };
  if (!in_place) return stamps;
  for (const Suite& suite : plan.suites) {
    stamps.erase(fs::path(suite.junit).lexically_normal());
    for (const auto& target : suite.targets) by_content(*target);
  }
  for (const FileChange& change : plan.substitutes) by_content(*change.source);
  return stamps;
}

void remove_old_files(const fs::path& folder) {
  std::error_code failed;
  const auto limit = fs::file_time_type::clock::now() - kept_for;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, failed)) {
    if (entry.last_write_time(failed) < limit && !failed) fs::remove(entry.path(), failed);
  }
}

}  // namespace

ResultsStore::ResultsStore(const Project& project, const Plan& plan, const Workspace& workspace,
                           const RunOptions& options, Notify notify)
    : project_(project),
      plan_(plan),
      in_place_(!workspace.abilities().discards_writes),
      notify_(std::move(notify)),
      file_(project.state_dir() / "results" / file_name(project, plan, workspace, options)),
      run_{.settings = conditions_of(project, plan, options), .files = stamp_plan(project, plan, in_place_)} {
  try {
    if (options.resume) inherit();
  } catch (const Error& error) {
    refusal_ = error.what();
  }
}

void ResultsStore::inherit() {
  const auto text = try_read_file(file_);
  if (!text) throw Error("no results are saved for these cells, this shard and this isolation");
  SavedRun earlier = parse_saved_run(*text);
  std::vector<std::string> changed = changed_files(earlier.settings, run_.settings, {});
  std::ranges::move(changed_files(earlier.files, run_.files, earlier.written), std::back_inserter(changed));
  if (!changed.empty())
    throw Error("since the results were saved, this changed: " + shortened(join(changed, ", "), 300));
  run_.written = std::move(earlier.written);
  run_.cells = std::move(earlier.cells);
}

void ResultsStore::begin_file() {
  // By now a baseline and a trial have run, and shown where the suite writes.
  if (in_place_) {
    const auto changed = changed_files(run_.files, stamp_plan(project_, plan_, true), run_.written);
    std::ranges::move(ignored_holders(project_, changed), std::back_inserter(run_.written));
  }
  fs::create_directories(file_.parent_path());
  remove_old_files(file_.parent_path());
  // Opened under a name of its own, so that two runs never append to one file.
  const fs::path fresh = file_.string() + "." + random_hex(8);
  out_ = Descriptor(::open(fresh.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666));
  if (!out_ || !write_all(out_.get(), render_saved_run(run_))) throw_errno(fresh.string());
  fs::rename(fresh, file_);
}

void ResultsStore::append(const std::string& line) {
  if (is_discarded_) return;
  try {
    if (!out_) begin_file();
    if (!write_all(out_.get(), line)) throw_errno(file_.string());
  } catch (const std::runtime_error& error) {
    // The lost line may be one that withdraws results.
    discard();
    notify_(std::string("results are not saved for --resume: ") + error.what());
  }
}

void ResultsStore::discard() {
  is_discarded_ = true;
  std::error_code absent;
  fs::remove(file_, absent);
}

}  // namespace reproof
