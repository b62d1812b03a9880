#include "runner/workspace/overlay_coverage.hpp"

#include <algorithm>

#include "project/toolchains/caches.hpp"
#include "runner/workspace/confinement.hpp"
#include "runner/workspace/outside_builds.hpp"
#include "runner/workspace/overlay_support.hpp"

namespace reproof {

OverlayCoverage::OverlayCoverage(Project project, const Plan& plan, fs::path scratch)
    : project_(std::move(project)), scratch_(std::move(scratch)), confinement_(plan.confinement) {
  const std::vector<fs::path> written = plan.written_folders(project_.root);
  for (const fs::path& folder : written) fs::create_directories(folder);
  require_coverable(written);
  fs::create_directory(shared_layers());
  fs::permissions(shared_layers(), fs::perms::owner_all);
  for (const fs::path& folder : written) cover(folder, true);
  if (!plan.confinement.is_on) {
    for (const fs::path& target : plan.target_paths(project_.root)) {
      const fs::path cache = content_cache_for(target);
      if (!cache.empty() && !is_within_any(cache, open_folders()) && can_cover(cache)) cover(cache, true);
    }
    return;
  }

  for (const std::string& name : {std::string("/tmp"), std::string("/var/tmp"), std::string("/dev/shm"),
                                  environment_variable("HOME")}) {
    std::error_code absent;
    const fs::path folder = fs::canonical(name, absent);
    // The kernel takes no lower layer that lies in another.
    if (!absent && !is_within_any(folder, open_folders()) && can_cover(folder))
      cover(folder, name == environment_variable("HOME") && !is_within(scratch_, folder));
  }
}

void OverlayCoverage::cover(const fs::path& folder, bool keeps_warm_ups) {
  covered_.push_back({folder, keeps_warm_ups ? shared_layers() / std::to_string(covered_.size()) : ""});
  if (keeps_warm_ups) make_upper(covered_.back().shared_layer, folder);
}

/// The innermost mount decides.
bool OverlayCoverage::is_real(const fs::path& file) const {
  for (fs::path folder = file.parent_path(); folder != folder.parent_path(); folder = folder.parent_path()) {
    if (std::ranges::count(covered_, folder, &CoveredFolder::path) > 0) return false;
    if (std::ranges::count(confinement_.writable, folder) > 0) return true;
  }
  return !confinement_.is_on;
}

bool OverlayCoverage::can_cover(const fs::path& folder) const {
  return find_nested_mount(try_read_file("/proc/self/mountinfo").value_or(""), {folder}).empty() &&
         std::ranges::count(covered_, folder, &CoveredFolder::path) == 0;
}

std::vector<fs::path> OverlayCoverage::lasting_folders() const {
  std::vector<fs::path> folders = confinement_.writable;
  folders.push_back(scratch_);
  for (const CoveredFolder& folder : covered_) {
    if (!folder.shared_layer.empty()) folders.push_back(folder.path);
  }
  return folders;
}

std::vector<fs::path> OverlayCoverage::covered_folders() const {
  std::vector<fs::path> folders{scratch_};
  for (const CoveredFolder& folder : covered_) folders.push_back(folder.path);
  return folders;
}

std::vector<fs::path> OverlayCoverage::open_folders() const {
  std::vector<fs::path> folders = covered_folders();
  folders.insert(folders.end(), confinement_.writable.begin(), confinement_.writable.end());
  return folders;
}

bool OverlayCoverage::cover_builds(const Observations& seen, const TrialSetup& setup) {
  std::vector<fs::path> outputs = outside_build_outputs(
      seen, setup, confinement_.is_on ? std::vector{scratch_, project_.root} : covered_folders());
  std::erase_if(outputs, [&](const fs::path& file) { return !is_real(file); });
  for (const fs::path& folder : folders_holding(outputs, project_)) {
    if (is_common_folder(folder, project_) || is_within(scratch_, folder))
      throw NeedsInPlace(describe_outside_build(folder) + "; give the build a folder of its own");
    try {
      require_coverable({folder});
    } catch (const OverlayRefused& why) {
      throw NeedsInPlace(describe_outside_build(folder) + ", and " + why.what());
    }
    cover(folder, true);
    outside_builds_.push_back(folder);
  }
  return !outputs.empty();
}

bool OverlayCoverage::cover_attempts(const Observations& seen, const TrialSetup& setup) {
  const std::vector<fs::path> sufficient = setup.warm_up ? lasting_folders() : open_folders();
  std::vector<fs::path> attempts;
  for (const auto& [path, change] : seen.changes) {
    if (!is_within_any(path, sufficient)) attempts.push_back(existing_parent(path) / path.filename());
  }
  const std::size_t before = covered_.size();
  for (const fs::path& folder : folders_holding(attempts, project_)) {
    if (can_cover(folder)) cover(folder, !is_within(scratch_, folder));
  }
  return covered_.size() > before;
}

}  // namespace reproof
