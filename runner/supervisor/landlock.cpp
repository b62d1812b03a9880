#include "runner/supervisor/landlock.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdint>

#include "support/error.hpp"

namespace reproof {
namespace {

// Newer than some systems' headers.
constexpr std::uint64_t access_refer = 1U << 13;
constexpr std::uint64_t access_truncate = 1U << 14;
constexpr std::uint64_t scope_signal = 1U << 1;

long landlock_version() {
  static const long version =
      ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  return version;
}

std::uint64_t file_changes() {
  return LANDLOCK_ACCESS_FS_WRITE_FILE | (landlock_version() >= 3 ? access_truncate : 0);
}

std::uint64_t all_changes() {
  return file_changes() | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
         LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
         LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_BLOCK |
         LANDLOCK_ACCESS_FS_MAKE_SYM | (landlock_version() >= 2 ? access_refer : 0);
}

void allow_below(const Descriptor& ruleset, const fs::path& path, std::uint64_t access) {
  const Descriptor handle(::open(path.c_str(), O_PATH | O_CLOEXEC));
  const landlock_path_beneath_attr rule{.allowed_access = access, .parent_fd = handle.get()};
  if (handle && ::syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0)
    throw_errno("cannot let the suite write to " + path.string());
}

}  // namespace

bool has_landlock() { return landlock_version() > 0; }

Descriptor make_landlock_ruleset(const std::vector<fs::path>& writable) {
  // Files, the network, scopes. An older kernel accepts the members that it does not know if they are 0.
  const std::array<std::uint64_t, 3> handled{all_changes(), 0, landlock_version() >= 6 ? scope_signal : 0};
  Descriptor ruleset(
      static_cast<int>(::syscall(SYS_landlock_create_ruleset, handled.data(), sizeof handled, 0)));
  if (!ruleset) throw_errno("cannot use Landlock");
  for (const fs::path& folder : writable) allow_below(ruleset, folder, all_changes());
  for (const char* device : {"null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts"})
    allow_below(ruleset, fs::path("/dev") / device, file_changes());
  return ruleset;
}

bool enforce_landlock(int ruleset) {
  return ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         ::syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
}

}  // namespace reproof
