#include "runner/supervisor/system_calls.hpp"

#include <fcntl.h>
#include <linux/filter.h>
#include <netinet/in.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <climits>
#include <cstring>
#include <future>
#include <memory>

#include "support/descriptor.hpp"
#include "support/error.hpp"

namespace reproof {
namespace {

using AccessKind = FileAccess::Kind;
constexpr int no_argument = -1;

/// Where a call has a path, by the positions of its arguments.
struct PathArgument {
  AccessKind kind = AccessKind::Read;
  int folder = no_argument;
  int path = no_argument;
  bool follows_link = true;
};

struct FileCall {
  const char* name;
  PathArgument first;
  PathArgument second;
  /// Its flags tell whether it reads or writes.
  int open_flags = no_argument;
};

const std::vector<FileCall>& file_calls() {
  using enum FileAccess::Kind;
  constexpr int cwd = no_argument;
  static const std::vector<FileCall> calls{
      {"open", {Write, cwd, 0}, {}, 1},
      {"openat", {Write, 0, 1}, {}, 2},
      {"creat", {Write, cwd, 0}},
      {"truncate", {Write, cwd, 0}},
      {"truncate64", {Write, cwd, 0}},
      {"unlink", {Remove, cwd, 0, false}},
      {"unlinkat", {Remove, 0, 1, false}},
      {"rmdir", {Remove, cwd, 0, false}},
      {"rename", {Move, cwd, 0, false}, {Move, cwd, 1, false}},
      {"renameat", {Move, 0, 1, false}, {Move, 2, 3, false}},
      {"renameat2", {Move, 0, 1, false}, {Move, 2, 3, false}},
      {"mkdir", {Create, cwd, 0, false}},
      {"mkdirat", {Create, 0, 1, false}},
      {"mknod", {Create, cwd, 0, false}},
      {"mknodat", {Create, 0, 1, false}},
      {"symlink", {Create, cwd, 1, false}},
      {"symlinkat", {Create, 1, 2, false}},
      // The old name's file can be written through the new one.
      {"link", {SetAttributes, cwd, 0, false}, {Create, cwd, 1, false}},
      {"linkat", {SetAttributes, 0, 1, false}, {Create, 2, 3, false}},
      {"chmod", {SetMode, cwd, 0}},
      {"fchmod", {SetMode, 0}},
      {"fchmodat", {SetMode, 0, 1}},
      {"chown", {SetMode, cwd, 0}},
      {"lchown", {SetMode, cwd, 0, false}},
      {"fchown", {SetMode, 0}},
      {"fchownat", {SetMode, 0, 1, false}},
      {"utime", {SetAttributes, cwd, 0}},
      {"utimes", {SetAttributes, cwd, 0}},
      {"utimensat", {SetAttributes, 0, 1}},
      {"execve", {Execute, cwd, 0}},
      // A build tool may use a file by its date alone.
      {"stat", {Read, cwd, 0}},
      {"lstat", {Read, cwd, 0, false}},
      {"newfstatat", {Read, 0, 1}},
      {"statx", {Read, 0, 1}},
  };
  return calls;
}

/// These would change files unseen. Programs fall back on the older calls.
constexpr std::array hidden_calls{"io_uring_setup", "openat2"};

using FilterContext = std::unique_ptr<void, decltype(&seccomp_release)>;

void add_rule(const FilterContext& filter, std::uint32_t action, const char* name,
              const std::optional<scmp_arg_cmp>& condition = {}) {
  seccomp_rule_add_array(filter.get(), action, seccomp_syscall_resolve_name(name), condition ? 1 : 0,
                         condition ? &*condition : nullptr);
}

void hold_file_calls(const FilterContext& filter, bool with_reads) {
  for (const FileCall& call : file_calls()) {
    if (call.open_flags == no_argument || with_reads) {
      if (with_reads || call.first.kind != AccessKind::Read) add_rule(filter, SCMP_ACT_NOTIFY, call.name);
      continue;
    }
    for (const scmp_datum_t flag : {O_WRONLY, O_RDWR, O_CREAT, O_TRUNC}) {
      add_rule(filter, SCMP_ACT_NOTIFY, call.name,
               scmp_arg_cmp{static_cast<unsigned>(call.open_flags), SCMP_CMP_MASKED_EQ, flag, flag});
    }
  }
  for (const char* name : hidden_calls) add_rule(filter, SCMP_ACT_ERRNO(ENOSYS), name);
}

std::string compile_filter(JobRules::Files files, bool holds_datagrams) {
  const FilterContext filter(seccomp_init(SCMP_ACT_ALLOW), seccomp_release);
  seccomp_attr_set(filter.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ALLOW);
  if (seccomp_arch_native() == SCMP_ARCH_X86_64) seccomp_arch_add(filter.get(), SCMP_ARCH_X86);
  if (files != JobRules::Files::Unwatched) hold_file_calls(filter, files == JobRules::Files::ChangesAndReads);
  add_rule(filter, SCMP_ACT_NOTIFY, "bind");
  add_rule(filter, SCMP_ACT_NOTIFY, "connect");
  if (holds_datagrams) add_rule(filter, SCMP_ACT_NOTIFY, "sendto", scmp_arg_cmp{4, SCMP_CMP_NE, 0, 0});

  const Descriptor exported(::memfd_create("filter", MFD_CLOEXEC));
  std::string program;
  if (seccomp_export_bpf(filter.get(), exported.get()) != 0 || ::lseek(exported.get(), 0, SEEK_SET) != 0 ||
      !read_all(exported.get(), program))
    throw Error("cannot make a seccomp filter");
  return program;
}

/// Reads a held call's arguments from its process.
class CallReader {
 public:
  explicit CallReader(const HeldCall& call)
      : call_(call),
        proc_("/proc/" + std::to_string(call.thread)),
        memory_(::open((proc_ + "/mem").c_str(), O_RDONLY | O_CLOEXEC)),
        is_readable_(memory_ || errno == ENOENT || errno == ESRCH) {}

  [[nodiscard]] bool is_readable() const { return is_readable_; }

  [[nodiscard]] bool is(const char* name) const {
    return seccomp_syscall_resolve_name_arch(call_.architecture, name) == call_.number;
  }

  void add_file(const PathArgument& argument, int flags_argument, CallEffects& effects) const {
    if (argument.folder == no_argument && argument.path == no_argument) return;
    FileAccess access{argument.kind};
    if (flags_argument != no_argument) {
      access.open_flags = static_cast<int>(at(flags_argument));
      access.kind = kind_of_open(access.open_flags);
    }
    const std::string name =
        argument.path == no_argument ? "" : bytes_at(at(argument.path), PATH_MAX).c_str();
    if (name.empty() && access.kind != AccessKind::SetAttributes && access.kind != AccessKind::SetMode)
      return;
    access.path = resolve(argument.folder == no_argument ? AT_FDCWD : static_cast<int>(at(argument.folder)),
                          name, argument.follows_link || name.empty());
    if (!access.path.empty()) effects.files.push_back(std::move(access));
  }

  void add_socket(SocketAccess::Kind kind, int address_argument, CallEffects& effects) const {
    sockaddr_storage address{};
    const std::string bytes =
        bytes_at(at(address_argument), std::min<std::size_t>(at(address_argument + 1), sizeof address));
    bytes.copy(reinterpret_cast<char*>(&address), bytes.size());
    if (address.ss_family == AF_INET) {
      const auto& ip = reinterpret_cast<const sockaddr_in&>(address);
      effects.socket = {kind, ntohs(ip.sin_port), is_local(ntohl(ip.sin_addr.s_addr))};
    } else if (address.ss_family == AF_INET6) {
      const auto& ip = reinterpret_cast<const sockaddr_in6&>(address);
      effects.socket = {
          kind, ntohs(ip.sin6_port),
          IN6_IS_ADDR_LOOPBACK(&ip.sin6_addr) || IN6_IS_ADDR_UNSPECIFIED(&ip.sin6_addr) ||
              (IN6_IS_ADDR_V4MAPPED(&ip.sin6_addr) && is_local(ntohl(ip.sin6_addr.s6_addr32[3])))};
    } else if (constexpr std::size_t start = offsetof(sockaddr_un, sun_path);
               address.ss_family == AF_UNIX && bytes.size() > start) {
      const bool is_abstract = bytes[start] == '\0';
      const std::string name = is_abstract ? "@" + bytes.substr(start + 1)
                                           : resolve(AT_FDCWD, bytes.c_str() + start, true).string();
      if (name.empty()) return;
      effects.socket = {.kind = kind, .name = name};
      if (kind == SocketAccess::Kind::Bind && !is_abstract)
        effects.files.push_back({AccessKind::Create, name});
    }
  }

 private:
  [[nodiscard]] std::uint64_t at(int position) const {
    return call_.arguments.at(static_cast<size_t>(position));
  }

  static bool is_local(std::uint32_t address) {
    return address == INADDR_ANY || address >> 24 == IN_LOOPBACKNET;
  }

  static AccessKind kind_of_open(int flags) {
    if ((flags & O_TMPFILE) == O_TMPFILE) return AccessKind::WriteUnnamed;
    if ((flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) == 0 || (flags & O_PATH) != 0)
      return AccessKind::Read;
    return (flags & (O_APPEND | O_TRUNC)) == O_APPEND ? AccessKind::Append : AccessKind::Write;
  }

  /// Fewer if the memory ends first.
  [[nodiscard]] std::string bytes_at(std::uint64_t address, std::size_t most) const {
    std::string bytes(most, '\0');
    const ssize_t count = ::pread(memory_.get(), bytes.data(), most, static_cast<off_t>(address));
    bytes.resize(static_cast<size_t>(std::max<ssize_t>(count, 0)));
    return bytes;
  }

  static fs::path real_path(const fs::path& path) {
    const Descriptor handle(::open(path.c_str(), O_PATH | O_CLOEXEC));
    std::error_code absent;
    return handle ? fs::read_symlink("/proc/self/fd/" + std::to_string(handle.get()), absent) : fs::path();
  }

  /// Empty if its folder does not exist, or it is no file of a disk.
  [[nodiscard]] fs::path resolve(int folder, const std::string& name, bool follows_link) const {
    if (is_virtual(name)) return {};
    fs::path path = proc_ + (folder == AT_FDCWD ? "/cwd" : "/fd/" + std::to_string(folder));
    if (!name.empty()) path /= name;
    if (!path.has_filename()) path = path.parent_path();
    fs::path real = follows_link || path.filename() == "." || path.filename() == ".." ? real_path(path) : "";
    constexpr int most_links = 8;
    // A link to nothing creates its target.
    for (int link = 0; real.empty() && link < most_links; ++link) {
      const fs::path parent = real_path(path.parent_path());
      if (parent.empty()) return {};
      std::error_code no_link;
      const fs::path target = follows_link ? fs::read_symlink(path, no_link) : "";
      if (target.empty()) real = parent / path.filename();
      path = parent / target;
    }
    return real.is_absolute() && !is_virtual(real.native()) ? real : fs::path();
  }

  static bool is_virtual(const std::string& path) {
    return path.starts_with("/proc/") || (path.starts_with("/dev/") && !path.starts_with("/dev/shm"));
  }

  const HeldCall& call_;
  std::string proc_;
  Descriptor memory_;
  bool is_readable_;
};

}  // namespace

std::optional<CallEffects> effects_of(const HeldCall& call) {
  const CallReader reader(call);
  if (!reader.is_readable()) return std::nullopt;
  CallEffects effects;
  for (const FileCall& known : file_calls()) {
    if (!reader.is(known.name)) continue;
    reader.add_file(known.first, known.open_flags, effects);
    reader.add_file(known.second, no_argument, effects);
    return effects;
  }
  if (reader.is("bind")) reader.add_socket(SocketAccess::Kind::Bind, 1, effects);
  if (reader.is("connect")) reader.add_socket(SocketAccess::Kind::Connect, 1, effects);
  if (reader.is("sendto")) reader.add_socket(SocketAccess::Kind::Connect, 4, effects);
  return effects;
}

const std::string& filter_for(const JobRules& rules) {
  static std::map<std::pair<JobRules::Files, bool>, std::string> compiled;
  const bool holds_datagrams = rules.services == JobRules::Services::Refused;
  std::string& program = compiled[{rules.files, holds_datagrams}];
  if (program.empty()) program = compile_filter(rules.files, holds_datagrams);
  return program;
}

int install_filter(const std::string& program) {
  const sock_fprog filter{static_cast<unsigned short>(program.size() / sizeof(sock_filter)),
                          reinterpret_cast<sock_filter*>(const_cast<char*>(program.data()))};
  // From Linux 5.19, a signal does not break off a call that is being looked at.
  constexpr unsigned wait_killable = 1U << 5;
  const auto install = [&](unsigned more) {
    return static_cast<int>(
        ::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                  SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW | more, &filter));
  };
  const auto install_best = [&] {
    const int listener = install(wait_killable);
    return listener < 0 && errno == EINVAL ? install(0) : listener;
  };
  const int listener = install_best();
  return listener < 0 && errno == EACCES && ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 ? install_best()
                                                                                          : listener;
}

bool can_hold_calls() {
  // On a thread of its own, since a filter is for good.
  static const bool can =
      std::async(std::launch::async, [] {
        const sock_filter allow BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
        const Descriptor listener(install_filter({reinterpret_cast<const char*>(&allow), sizeof allow}));
        seccomp_notif_addfd none{.srcfd = static_cast<std::uint32_t>(listener.get())};
        return listener && ::ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_ADDFD, &none) != 0 && errno == ENOENT;
      }).get();
  return can;
}

}  // namespace reproof
