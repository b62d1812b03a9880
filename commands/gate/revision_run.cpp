#include "commands/gate/revision_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/records/lines.hpp"
#include "project/git/relocation.hpp"
#include "project/git/store.hpp"
#include "runner/checkout_shell.hpp"
#include "runner/installed_packages.hpp"
#include "runner/workspace/job_log.hpp"
#include "support/environment.hpp"
#include "support/hash.hpp"
#include "support/log_gist.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

fs::path without_slash(const fs::path& path) { return path.has_filename() ? path : path.parent_path(); }

fs::path as_written(const fs::path& root, const std::string& output) {
  const fs::path path = output.starts_with("~/") ? environment_variable("HOME") + output.substr(1) : output;
  return without_slash(root / path);
}

fs::path resolved(const fs::path& path) {
  std::error_code unreadable;
  return without_slash(fs::weakly_canonical(path, unreadable));
}

std::vector<std::string> outputs_of(const Fixture& fixture) {
  return fixture.outputs.value_or(std::vector<std::string>());
}

std::vector<std::string> lines_of(const Fixture& fixture) {
  std::set<std::string> lines{fixture.setup};
  for (const Mutation& cell : fixture.mutations) lines.insert({cell.build, cell.command, cell.after_restore});
  return {lines.begin(), lines.end()};
}

class RevisionRun {
 public:
  RevisionRun(const Project& user, const Checkout& checkout, RevisionRequest request, Progress& progress)
      : user_(user), checkout_(checkout), request_(std::move(request)), progress_(progress) {}

  RevisionResult run() && {
    map_folders();
    relocation_ = shell_.relocation();
    result_.variables = relocation_.changed_variables();
    const auto only_installs = [](const Fixture& fixture) {
      return trim(fixture.setup).empty() || only_installs_packages(fixture.setup);
    };
    const bool is_installed =
        std::ranges::all_of(request_.fixtures, only_installs) && shell_.copy_packages().needs_no_install;
    for (const Fixture& written : request_.fixtures) {
      Fixture fixture = relocated(written);
      std::string obstacle = why_not_apart(written, fixture);
      if (obstacle.empty() && !is_installed) obstacle = set_up(written);
      if (obstacle.empty()) {
        result_.fixtures.push_back(std::move(fixture));
      } else {
        result_.obstacles[written.path] = std::move(obstacle);
      }
    }
    const std::string why_no_packages = shell_.copy_packages().obstacle;
    const ScopedVariables variables(result_.variables);
    if (!result_.fixtures.empty()) grade(result_.fixtures);
    const auto is_red = [](const BaselineResult& baseline) { return !baseline.failure.empty(); };
    if (!why_no_packages.empty() && std::ranges::any_of(result_.report.baselines, is_red))
      progress_.notice("a clean checkout may need a \"setup\" in the fixture: " + why_no_packages);
    return std::move(result_);
  }

 private:
  [[nodiscard]] const fs::path& root() const { return checkout_.project().root; }
  [[nodiscard]] fs::path scratch() const { return checkout_.spare_dir().parent_path(); }

  void map_folders() {
    foreign_.push_back(user_.top);
    std::set<std::string> outputs(request_.other_outputs.begin(), request_.other_outputs.end());
    outputs.insert(request_.other_builds.begin(), request_.other_builds.end());
    for (const Fixture& fixture : request_.fixtures) {
      for (const std::string& output : outputs_of(fixture)) outputs.insert(output);
    }
    for (const std::string& output : outputs) {
      const fs::path written = as_written(user_.root, output);
      const fs::path folder = resolved(written);
      if (is_within(folder, user_.top) || is_within(user_.top, folder)) continue;
      foreign_.push_back(folder);
      // A relative name already leads to a folder of the checkout's own.
      fs::path own = resolved(as_written(root(), output));
      if (!is_within(own, scratch()))
        own = checkout_.spare_dir() / "outputs" / fs::path(folder).relative_path();
      fs::create_directories(own);
      shell_.redirect(folder, own);
      shell_.redirect(written.lexically_normal(), own);
    }
  }

  [[nodiscard]] Fixture relocated(Fixture fixture) {
    const auto move = [&](std::string& text) {
      std::string moved = relocation_.apply(text);
      written_[moved] = text;
      text = std::move(moved);
    };
    move(fixture.setup);
    move(fixture.junit);
    if (fixture.outputs) std::ranges::for_each(*fixture.outputs, move);
    for (Mutation& cell : fixture.mutations) {
      for (std::string* line : {&cell.build, &cell.command, &cell.after_restore}) move(*line);
      for (Edit& edit : cell.edits) move(edit.file);
    }
    return fixture;
  }

  /// Whether a script or a build file names the folder, where no rewriting of a line can reach.
  [[nodiscard]] bool is_hard_coded(const fs::path& folder) const {
    Command search = git_command(root(), {"--no-literal-pathspecs", "grep", "-qIFw", "-e", folder, "--", ":/",
                                          ":/!*.md", ":/!*.mutations.json", ":/!*mutations/*.json", ":/!.*"});
    return capture(search).status.success();
  }

  /// Empty if nothing shows that the fixture would use the user's folders.
  [[nodiscard]] std::string why_not_apart(const Fixture& written, const Fixture& fixture) const {
    const auto refusal = [&](const fs::path& path, std::string_view advice) {
      return fmt::format("the checkout of {} would share {} with the work tree; {}", request_.side,
                         path.string(), advice);
    };
    const std::vector<std::string> lines = lines_of(fixture);
    std::vector<fs::path> named;
    for (const std::string& line : lines) {
      for (const std::string& word : path_words(line)) named.push_back(resolved(root() / word));
    }
    for (const auto& [name, value] : result_.variables) named.emplace_back(value);
    for (const std::string& output : outputs_of(written)) {
      const fs::path usual = resolved(as_written(root(), output));
      const fs::path own = resolved(as_written(root(), relocation_.apply(output)));
      if (is_within(usual, scratch()) || is_within(own, checkout_.project().top)) continue;
      const auto is_own = [&](const fs::path& path) { return is_within(path, own); };
      if (own == usual || std::ranges::none_of(named, is_own) || is_hard_coded(usual))
        return refusal(usual, "name that folder only in the fixture's lines, or by a variable");
    }
    for (const fs::path& path : named) {
      if (std::ranges::any_of(foreign_, [&](const fs::path& folder) { return is_within(path, folder); }))
        return refusal(path, "name it by a plain path, not through a link");
    }
    for (const fs::path& folder : request_.other_builds) {
      if (!is_within(folder, user_.top) && is_hard_coded(folder))
        return refusal(folder, "name that folder only in the fixture's lines, or by a variable");
    }
    return "";
  }

  /// Empty if it worked. Fixtures that share a line share its one run.
  std::string set_up(const Fixture& fixture) {
    if (trim(fixture.setup).empty()) return "";
    const auto [known, is_new] = setups_.try_emplace(fixture.setup);
    if (!is_new) return known->second;
    const Job job = shell_.job(fixture.setup, baseline_limits({.build = fixture.build_timeout}).build);
    progress_.expect(1, 1);
    progress_.started(0, fmt::format("setup of {}: {}", request_.side, fixture.setup));
    CellLog log;
    const JobEnding ending = run_logged(log, shell_.supervisor(), job, request_.options.deadline);
    progress_.finished(0, ending.describe());
    constexpr std::size_t digits = 12;
    const std::string file = save_log(
        log, user_, fmt::format("{}-setup-{}", request_.side, sha256(fixture.setup).substr(0, digits)));
    if (!ending.success())
      known->second = fmt::format("the setup of {} failed ({}; log: {}){}", request_.side, ending.describe(),
                                  file, cause_in_log(output::clean_text(log.text())));
    return known->second;
  }

  void grade(const std::vector<Fixture>& fixtures) {
    RunOptions& options = request_.options;
    if (!result_.obstacles.empty()) {
      std::set<std::string> left;
      for (const Fixture& fixture : fixtures) {
        for (const Mutation& cell : fixture.mutations) left.insert(cell.id);
      }
      std::erase_if(options.plan.only, [&](const std::string& id) { return !left.contains(id); });
    }
    try {
      result_.report = run_fixtures(checkout_.project(), [&] { return fixtures; }, options, progress_);
    } catch (const Error& error) {
      for (const Fixture& fixture : fixtures)
        result_.obstacles[fixture.path] =
            fmt::format("the run at {} failed: {}", request_.side, error.what());
      return;
    }
    for (BaselineResult& baseline : result_.report.baselines) localise(baseline);
    for (CellResult& cell : result_.report.cells) {
      localise(cell);
      for (EditRecord& edit : cell.edits) edit.file = written_.at(edit.file);
    }
  }

  template <class Result>
  void localise(Result& result) const {
    result.build = written_.at(result.build);
    result.command = written_.at(result.command);
    if (result.log.empty()) return;
    const fs::path file =
        user_.results_dir() / "logs" / (request_.side + "-" + fs::path(result.log).filename().string());
    make_ignored_dir(user_.results_dir());
    write_file(file, try_read_file(root() / result.log).value_or(""));
    result.log = file.lexically_relative(user_.root);
  }

  const Project& user_;
  const Checkout& checkout_;
  RevisionRequest request_;
  Progress& progress_;
  /// A `setup` that installed into the user's tools would leave them pointing at the checkout.
  CheckoutShell shell_{user_, checkout_, CheckoutShell::Tools::Apart};
  Relocation relocation_ = shell_.relocation();
  /// The user's tree and build folders.
  std::vector<fs::path> foreign_;
  /// Each relocated text as the fixture has it.
  std::map<std::string, std::string> written_;
  /// Why each line failed, or nothing.
  std::map<std::string, std::string> setups_;
  RevisionResult result_;
};

}  // namespace

RevisionResult run_revision(const Project& user, const Checkout& checkout, RevisionRequest request,
                            Progress& progress) {
  return RevisionRun(user, checkout, std::move(request), progress).run();
}

}  // namespace reproof
