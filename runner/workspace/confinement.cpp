#include "runner/workspace/confinement.hpp"

#include <fmt/format.h>

#include <sys/stat.h>
#include <algorithm>
#include <sstream>

#include "runner/supervisor/landlock.hpp"
#include "runner/supervisor/resource_watch.hpp"
#include "runner/supervisor/system_calls.hpp"
#include "support/error.hpp"
#include "support/number.hpp"
#include "support/text.hpp"

namespace reproof {

std::set<int> ports_in_use() {
  // The states of a socket that listens, and of one that is bound and not connected.
  constexpr std::array tables{std::pair("tcp", "0A"), std::pair("tcp6", "0A"), std::pair("udp", "07"),
                              std::pair("udp6", "07")};
  std::set<int> ports;
  for (const auto& [table, wanted] : tables) {
    const std::string text = try_read_file(fs::path("/proc/self/net") / table).value_or("");
    for (const std::string_view line : split_lines(text)) {
      std::string number;
      std::string local;
      std::string remote;
      std::string state;
      std::istringstream(std::string(line)) >> number >> local >> remote >> state;
      if (state == wanted) ports.insert(whole_number<int>(local.substr(local.find(':') + 1), 16).value_or(0));
    }
  }
  return ports;
}

std::vector<fs::path> sockets_in_use() {
  std::set<fs::path> sockets;
  const std::string text = try_read_file("/proc/self/net/unix").value_or("");
  for (const std::string_view line : split_lines(text)) {
    std::error_code absent;
    if (const size_t at = line.find(" /"); at != line.npos)
      sockets.insert(fs::canonical(line.substr(at + 1), absent));
  }
  sockets.erase(fs::path());
  return {sockets.begin(), sockets.end()};
}

fs::path existing_parent(const fs::path& path) {
  std::error_code absent;
  const fs::path parent = path.parent_path();
  return parent == path || fs::is_directory(parent, absent) ? parent : existing_parent(parent);
}

std::string describe_refusals(const Observations& seen, const std::vector<fs::path>& open,
                              bool refuses_services) {
  constexpr std::size_t most_folders = 3;
  std::vector<fs::path> folders;
  std::vector<std::string> refusals;
  for (const auto& [path, change] : seen.changes) {
    if (is_within_any(path, open) || is_within_any(path, folders) || folders.size() == most_folders) continue;
    refusals.push_back(fmt::format("to write {}, which `--writable {}` allows", path.string(),
                                   shell_quote(folders.emplace_back(existing_parent(path)).string())));
  }
  if (refuses_services && !seen.service.empty())
    refusals.push_back(fmt::format("to reach {}, which `--network host` allows", seen.service));
  return refusals.empty() ? "" : "it is confined, and it tried " + join(refusals, ", and ");
}

std::string why_no_landlock() {
  if (!has_landlock()) return "this kernel offers no Landlock (Linux 5.13)";
  return can_hold_calls() ? "" : "seccomp cannot show reproof a suite's system calls here";
}

void add_written_disks(const Observations& seen, const std::vector<fs::path>& known,
                       std::vector<fs::path>& disks) {
  std::set<dev_t> devices;
  const auto is_new = [&](const fs::path& folder) {
    struct stat status{};
    return ::stat(folder.c_str(), &status) == 0 && devices.insert(status.st_dev).second;
  };
  std::ranges::for_each(disks, is_new);
  for (const auto& [path, change] : seen.changes) {
    if (!is_within_any(path, known) && is_new(existing_parent(path))) disks.push_back(existing_parent(path));
  }
}

void require_space_in(const fs::path& scratch) {
  if (free_space(scratch) >= least_free_space) return;
  throw Error("the disk of " + scratch.parent_path().string() +
              " is full; make room there, or set TMPDIR to another");
}

}  // namespace reproof
