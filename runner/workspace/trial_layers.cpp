#include "runner/workspace/trial_layers.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "support/error.hpp"

namespace reproof {
namespace {

constexpr fs::perms open_to_all = fs::perms::all | fs::perms::sticky_bit;

fs::perms mode_of(const fs::path& folder) {
  std::error_code absent;
  return fs::symlink_status(folder, absent).permissions();
}

bool is_bare(const fs::path& folder, fs::perms mode) {
  std::error_code fault;
  return fs::is_directory(fs::symlink_status(folder, fault)) && mode_of(folder) == mode &&
         fs::is_empty(folder, fault);
}

/// The switch table has come and gone, which leaves a copy of its folder.
bool is_untouched(const Layer& layer) {
  std::error_code fault;
  for (fs::directory_iterator entry(layer.upper, fault), end; !fault && entry != end;
       entry.increment(fault)) {
    if (entry->path().filename() != ".reproof" || !is_bare(entry->path(), mode_of(layer.target / ".reproof")))
      return false;
  }
  return !fault && mode_of(layer.upper) == mode_of(layer.target);
}

}  // namespace

fs::path make_shared_dir(const fs::path& folder) {
  fs::create_directory(folder);
  fs::permissions(folder, open_to_all);
  return folder;
}

void make_upper(const fs::path& upper, const fs::path& target) {
  struct stat status{};
  if (::stat(target.c_str(), &status) != 0 || ::mkdir(upper.c_str(), 0700) != 0)
    throw_errno("cannot create " + upper.string());
  if (::chown(upper.c_str(), status.st_uid, status.st_gid) != 0 && errno != EPERM && errno != EINVAL) {
    throw_errno("cannot set the owner of " + upper.string());
  }
  ::chmod(upper.c_str(), status.st_mode);
}

TrialLayers::TrialLayers(const fs::path& scratch, const std::vector<CoveredFolder>& covered, Writes writes)
    : folder_("t", scratch),
      wire_dir(make_shared_dir(folder_.path() / "wire")),
      temporary_dir(make_shared_dir(folder_.path() / "tmp")) {
  fs::permissions(folder_.path(), fs::perms::group_exec | fs::perms::others_exec, fs::perm_options::add);
  for (size_t i = 0; i < covered.size(); ++i) {
    const std::string number = std::to_string(i);
    Layer layer{.target = covered[i].path,
                .upper = covered[i].shared_layer,
                .work = folder_.path() / ("work" + number)};
    if (writes == Writes::ToOwn || layer.upper.empty()) {
      layer.middle = std::exchange(layer.upper, folder_.path() / ("upper" + number));
      make_upper(layer.upper, layer.target);
    }
    fs::create_directory(layer.work);
    layers.push_back(std::move(layer));
  }
}

std::vector<WrittenFolder> TrialLayers::written_folders() const {
  std::vector<WrittenFolder> folders{{temporary_dir, temporary_dir}};
  for (const Layer& layer : layers) {
    folders.push_back({layer.upper, layer.target, {layer.middle, layer.target}});
    std::erase(folders.back().below, fs::path());
  }
  return folders;
}

bool TrialLayers::are_untouched() const {
  return std::ranges::all_of(layers, is_untouched) && is_bare(wire_dir, open_to_all) &&
         is_bare(temporary_dir, open_to_all);
}

}  // namespace reproof
