#include "runner/workspace/overlay_support.hpp"

#include <linux/capability.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "project/tree_walk.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

std::string unescape_octal(std::string_view text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool escaped = text[at] == '\\' && at + 3 < text.size();
    plain +=
        escaped ? static_cast<char>(std::stoi(std::string(text.substr(at + 1, 3)), nullptr, 8)) : text[at];
    at += escaped ? 3 : 0;
  }
  return plain;
}

bool is_administrator() {
  const std::string status = try_read_file("/proc/self/status").value_or("");
  constexpr std::string_view label = "CapEff:";
  const size_t at = status.find(label);
  return at != std::string::npos &&
         (std::strtoull(status.c_str() + at + label.size(), nullptr, 16) >> CAP_SYS_ADMIN & 1U) != 0;
}

bool setting_is(const char* file, std::string_view value) {
  return trim(try_read_file(file).value_or("")) == value;
}

}  // namespace

fs::path find_nested_mount(std::string_view mountinfo, const std::vector<fs::path>& folders) {
  constexpr size_t mount_point_column = 4;
  for (const std::string_view line : split_lines(mountinfo)) {
    const auto columns = split(line, ' ');
    if (columns.size() <= mount_point_column) continue;
    fs::path point = unescape_octal(columns[mount_point_column]);
    if (std::ranges::any_of(folders, [&](const fs::path& f) { return point != f && is_within(point, f); }))
      return point;
  }
  return {};
}

void require_coverable(const std::vector<fs::path>& folders) {
  const fs::path nested = find_nested_mount(try_read_file("/proc/self/mountinfo").value_or(""), folders);
  if (!nested.empty()) {
    throw OverlayRefused("an overlay would hide the mount at " + nested.string() +
                         "; mount it outside the project");
  }
  if (is_administrator()) return;
  // A user namespace maps one user and one group, and the kernel cannot copy up a file of any other.
  const FileVisitor require_own = [user = ::geteuid(), group = ::getegid()](const fs::path& path,
                                                                            const struct stat& status) {
    if (status.st_uid == user && status.st_gid == group) return;
    throw OverlayRefused(path.string() +
                         " has another owner or group, which an ordinary user's overlay cannot copy; " +
                         "give the project to yourself with chown -R \"$(id -u):$(id -g)\"");
  };
  for (const fs::path& folder : folders) walk_tree(folder, require_own);
}

std::string advice_on_refusal() {
  if (setting_is("/proc/sys/user/max_user_namespaces", "0"))
    return "enable them with `sysctl user.max_user_namespaces=15000`";
  if (setting_is("/proc/sys/kernel/unprivileged_userns_clone", "0")) {
    return "enable them with `sysctl kernel.unprivileged_userns_clone=1`";
  }
  if (setting_is("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1")) {
    return "enable them with `sysctl kernel.apparmor_restrict_unprivileged_userns=0`";
  }
  return "they need Linux 5.11 and user namespaces; in Docker, enable them with `--cap-add SYS_ADMIN "
         "--security-opt "
         "apparmor=unconfined` and a volume for TMPDIR";
}

}  // namespace reproof
