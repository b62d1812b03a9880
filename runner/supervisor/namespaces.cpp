#include "runner/supervisor/namespaces.hpp"

#include <fcntl.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <string>
#include <utility>

#include "runner/supervisor/job_rules.hpp"
#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/number.hpp"

namespace reproof {
namespace {

void map_own_id(const char* file, unsigned id) {
  write_file(file, std::to_string(id) + " " + std::to_string(id) + " 1\n");
}

void bring_up_loopback() {
  const Descriptor socket(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq request{};
  std::string_view("lo").copy(request.ifr_name, IFNAMSIZ - 1);
  request.ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING;
  if (!socket || ::ioctl(socket.get(), SIOCSIFFLAGS, &request) != 0) throw_errno("cannot bring up loopback");
}

/// mount_setattr(2), which glibc declares only from 2.36. Before that, its header and the kernel's conflict.
bool change_mount(const char* path, unsigned flags, std::uint64_t set, std::uint64_t clear) {
  const std::array<std::uint64_t, 4> attributes{set, clear};
  return ::syscall(SYS_mount_setattr, AT_FDCWD, path, flags, attributes.data(), sizeof attributes) == 0;
}

void make_read_only_but(const std::vector<fs::path>& paths) {
  constexpr unsigned at_recursive = 0x8000;
  constexpr std::uint64_t read_only = 1;
  if (!change_mount("/", at_recursive, read_only, 0) || !change_mount("/proc", 0, 0, read_only))
    throw_errno("cannot make the file system read-only");
  for (const fs::path& path : paths) {
    if (!fs::is_directory(path)) continue;
    if (::mount(path.c_str(), path.c_str(), nullptr, MS_BIND | MS_REC, nullptr) != 0 ||
        !change_mount(path.c_str(), 0, 0, read_only))
      throw_errno("cannot keep " + path.string() + " writable");
  }
}

void keep_pids_in_range(unsigned range, unsigned ranges) {
  const auto setting = [](const char* file) {
    return static_cast<long>(leading_number(try_read_file(file).value_or("")).value_or(0));
  };
  constexpr const char* last_pid = "/proc/sys/kernel/ns_last_pid";
  static const long most = setting("/proc/sys/kernel/pid_max");
  const long span = most / (ranges + 1);
  const long first = span * (range + 1);
  if (const long last = setting(last_pid); last >= first && last < first + span / 2) return;
  const Descriptor file(::open(last_pid, O_WRONLY | O_CLOEXEC));
  // A kernel without the file leaves it to the runs with no mutant to show a collision.
  if (file) static_cast<void>(write_all(file.get(), std::to_string(first)));
}

/// Names paths through descriptors, so that no comma or colon needs escaping and no later mount hides them.
class FolderNames {
 public:
  std::string of(const fs::path& folder) {
    const Descriptor& handle = open_.emplace_back(::open(folder.c_str(), O_PATH | O_CLOEXEC));
    if (!handle) throw_errno("cannot open " + folder.string());
    return "/proc/self/fd/" + std::to_string(handle.get());
  }

 private:
  std::vector<Descriptor> open_;
};

}  // namespace

void write_view(FieldWriter& fields, const View& view) {
  fields.number(view.host_network ? 1 : 0).number(view.may_keep_idle_network ? 1 : 0);
  fields.number(view.is_read_only ? 1 : 0).number(view.pid_range).number(view.pid_ranges);
  write_paths(fields, view.real_paths);
  fields.count(view.layers.size());
  for (const Layer& layer : view.layers) {
    fields.text(layer.target.string())
        .text(layer.middle.string())
        .text(layer.upper.string())
        .text(layer.work.string());
  }
}

View read_view(FieldReader& fields) {
  View view{.host_network = fields.number() != 0,
            .may_keep_idle_network = fields.number() != 0,
            .is_read_only = fields.number() != 0,
            .pid_range = static_cast<unsigned>(fields.number()),
            .pid_ranges = static_cast<unsigned>(fields.number())};
  view.real_paths = read_paths(fields);
  for (auto left = fields.number(); left > 0; --left) {
    view.layers.push_back({fields.text(), fields.text(), fields.text(), fields.text()});
  }
  return view;
}

Privilege prepare_pid_namespace() {
  // An administrator does without a user namespace, in which other users' files could not be written.
  if (::unshare(CLONE_NEWPID) == 0) return Privilege::Administrator;
  const uid_t user = ::geteuid();
  const gid_t group = ::getegid();
  if (::unshare(CLONE_NEWUSER | CLONE_NEWPID) != 0) {
    if (errno == ENOSPC)
      throw Error("cannot create a user namespace: the limit on their number is reached or is 0");
    throw_errno("cannot create a user namespace");
  }
  write_file("/proc/self/setgroups", "deny");
  map_own_id("/proc/self/uid_map", user);
  map_own_id("/proc/self/gid_map", group);
  return Privilege::UserNamespace;
}

Sandbox::Sandbox(Privilege privilege) : privilege_(privilege) {
  if (::unshare(CLONE_NEWNS) != 0) throw_errno("cannot create a mount namespace");
  if (::mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) != 0)
    throw_errno("cannot make mounts private");
  if (::mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, nullptr) != 0)
    throw_errno("cannot mount /proc");
}

void Sandbox::enter(const View& view) {
  const auto counters = [&] {
    return view.may_keep_idle_network ? try_read_file("/proc/self/net/dev").value_or("") : "";
  };
  const bool keeps_network = view.host_network || (!new_network_.empty() && counters() == new_network_);
  // A socket in TIME_WAIT or a message queue must not reach the next trial.
  if (::unshare(CLONE_NEWIPC | (keeps_network ? 0 : CLONE_NEWNET)) != 0) {
    throw_errno("cannot create a network namespace");
  }
  if (!keeps_network) {
    bring_up_loopback();
    new_network_ = counters();
  }
  keep_pids_in_range(view.pid_range, view.pid_ranges);
  if (view.is_read_only && !std::exchange(is_read_only_, true)) make_read_only_but(view.real_paths);
  if (!view.layers.empty()) mount_all(view);
}

void Sandbox::mount_all(const View& view) {
  FolderNames names;
  std::map<fs::path, std::string> overlays;
  for (const Layer& layer : view.layers) {
    const std::string lower =
        (layer.middle.empty() ? "" : names.of(layer.middle) + ":") + names.of(layer.target);
    overlays[layer.target] = "lowerdir=" + lower + ",upperdir=" + names.of(layer.upper) +
                             ",workdir=" + names.of(layer.work) + ",index=off,";
  }
  std::map<fs::path, std::string> real;
  for (const fs::path& path : view.real_paths) {
    const auto hides_it = [&](const Layer& layer) { return is_within_any(path, {layer.target}); };
    if (std::ranges::any_of(view.layers, hides_it) && fs::exists(path)) real[path] = names.of(path);
  }
  std::set<fs::path> outermost_first;
  for (const auto* mounts : {&overlays, &real}) {
    for (const auto& mount : *mounts) outermost_first.insert(mount.first);
  }
  for (const fs::path& path : outermost_first) {
    if (overlays.contains(path)) {
      mount_overlay(path, overlays.at(path));
    } else if (::mount(real.at(path).c_str(), path.c_str(), nullptr, MS_BIND | MS_REC, nullptr) == 0) {
      mounted_.push_back(path);
    } else if (errno != ENOENT) {
      throw_errno("cannot mount " + path.string());
    }
  }
}

void Sandbox::mount_overlay(const fs::path& target, const std::string& options) {
  // Only the administrator of the whole machine gets an overlay that can rename a folder of a lower layer.
  // Without `volatile` (Linux 5.10), each unmount syncs the whole file system that holds the layer.
  for (const std::string more : {"redirect_dir=on,volatile", "redirect_dir=on", "userxattr,volatile"}) {
    if (privilege_ != Privilege::Administrator && more.starts_with("redirect")) continue;
    const std::string attempt = options + more;
    if (::mount("overlay", target.c_str(), "overlay", 0, attempt.c_str()) != 0) continue;
    mounted_.push_back(target);
    return;
  }
  throw_errno("cannot mount an overlay on " + target.string());
}

void Sandbox::leave() {
  for (; !mounted_.empty(); mounted_.pop_back()) {
    // A suite may have moved a folder above an inner mount, which then goes with the outer one.
    if (::umount2(mounted_.back().c_str(), MNT_DETACH) != 0 && errno != ENOENT)
      throw_errno("cannot unmount " + mounted_.back().string());
  }
}

}  // namespace reproof
