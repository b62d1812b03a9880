#include "runner/supervisor/call_policy.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/text.hpp"

namespace reproof {
namespace {

std::string describe_socket(const SocketAccess& access) {
  if (!access.name.empty()) return "the socket " + printable(access.name);
  return "port " + std::to_string(access.port) + (access.is_loopback ? "" : " of another host");
}

CallDecision open_instead(const fs::path& path, int flags) {
  Descriptor file(::open(path.c_str(), flags | O_CLOEXEC, 0600));
  return {.error = file ? 0 : errno, .substitute = std::move(file)};
}

}  // namespace

CallPolicy::CallPolicy(JobRules rules, const std::set<fs::path>& protected_files)
    : rules_(std::move(rules)), protected_files_(protected_files), undo_(rules_.undo_log, rules_.undo_base) {
  ::clock_gettime(CLOCK_REALTIME_COARSE, &began_);
}

CallDecision CallPolicy::decide(const std::optional<CallEffects>& effects) {
  if (!effects) {
    seen_.is_complete = false;
    return {};
  }
  for (const FileAccess& access : effects->files) {
    if (rules_.files == JobRules::Files::Unwatched) break;
    CallDecision decision = decide_file(access);
    if (decision.error != 0 || decision.substitute || decision.stops_job) return decision;
  }
  return effects->socket ? decide_socket(*effects->socket) : CallDecision();
}

bool CallPolicy::is_forbidden(const fs::path& path) const {
  return is_within_any(path, rules_.forbidden) && !is_within_any(path, rules_.borrowed);
}

CallDecision CallPolicy::decide_file(const FileAccess& access) {
  using enum FileAccess::Kind;
  if (access.kind == Write && access.path == rules_.redirected)
    return open_instead(rules_.redirected_to, access.open_flags);
  // tmpfile() ignores TMPDIR.
  if (access.kind == WriteUnnamed) {
    const bool is_closed = !rules_.writable.empty() && !is_within_any(access.path, rules_.writable);
    return is_closed ? open_instead(rules_.temporary_dir, access.open_flags) : CallDecision();
  }
  if (access.kind != Read && access.kind != Execute) return decide_change(access);

  const bool is_off_limits = rules_.files == JobRules::Files::ChangesAndReads && is_forbidden(access.path);
  struct stat status{};
  if ((!is_off_limits && access.kind == Read) || ::stat(access.path.c_str(), &status) != 0 ||
      !S_ISREG(status.st_mode))
    return {};
  if (is_off_limits) {
    seen_.forbidden_file = access.path;
    return {.stops_job = true};
  }
  const bool is_privileged = (status.st_mode & S_ISUID) != 0 && status.st_uid != ::geteuid();
  if (is_privileged && ::geteuid() != 0) seen_.privileged_program = access.path;
  return {};
}

CallDecision CallPolicy::decide_change(const FileAccess& access) {
  using enum FileAccess::Kind;
  const fs::path& path = access.path;
  struct stat status{};
  const bool exists = ::lstat(path.c_str(), &status) == 0;
  const bool is_opened = access.kind == Write || access.kind == Append;
  const bool changes_nothing =
      exists ? access.kind == Create || (is_opened && !S_ISREG(status.st_mode))
             : access.kind == Remove || access.kind == SetAttributes || access.kind == SetMode;
  if (changes_nothing) return {};
  if (is_forbidden(path)) {
    seen_.forbidden_file = path;
    return {.stops_job = true};
  }
  Observations::Change& change =
      seen_.changes.try_emplace(path, Observations::Change{exists, true, true}).first->second;
  change.was_only_appended_to = change.was_only_appended_to && access.kind == Append;
  change.kept_its_content = change.kept_its_content && access.kind == SetMode;
  // Landlock does not guard modes, owners and dates.
  if (!rules_.writable.empty() && !is_within_any(path, rules_.writable)) {
    const bool is_diverted = rules_.diverts_new_files && !exists && (access.open_flags & O_CREAT) != 0;
    return is_diverted ? open_instead(rules_.temporary_dir, O_TMPFILE | O_RDWR)
                       : CallDecision{.error = EACCES};
  }
  // git renews its index even to read it, and an old one would lose what the user has staged meanwhile.
  if (access.kind == Move && path.filename() == "index" && path.parent_path().filename() == ".git") return {};
  if (rules_.undo_log.empty()) return {};
  if (is_within_any(path, {rules_.undo_log}) ||
      (access.kind == Move && is_within_any(rules_.undo_log, {path})))
    return {.error = EACCES};
  try {
    if (access.kind == Move && S_ISDIR(status.st_mode) && exists) {
      for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
        seen_.changes.try_emplace(entry.path(), Observations::Change{.existed = true});
        before_change(entry.path());
      }
    }
    if (access.kind != SetMode) before_change(path);
    if (access.kind == SetMode && is_undone(path)) undo_.save_mode(path);
    return {};
  } catch (const std::runtime_error&) {
    return {.error = ENOSPC};  // What cannot be saved must not change.
  }
}

bool CallPolicy::is_undone(const fs::path& path) const {
  return !rules_.undo_log.empty() && (is_within_any(path, rules_.undone) || protected_files_.contains(path));
}

void CallPolicy::before_change(const fs::path& path) {
  if (is_undone(path)) undo_.save(path);
}

bool CallPolicy::is_host_service(const SocketAccess& access) const {
  const bool is_own = bound_.contains(describe_socket(access));
  if (access.name.starts_with('@')) return !is_own && !rules_.has_private_network;
  if (access.name.empty()) {
    return !access.is_loopback ||
           (rules_.host_ports.contains(access.port) && !(is_own && rules_.has_private_network));
  }
  struct stat status{};
  return ::stat(access.name.c_str(), &status) == 0 &&
         std::pair(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) < std::pair(began_.tv_sec, began_.tv_nsec);
}

CallDecision CallPolicy::decide_socket(const SocketAccess& access) {
  const std::string description = describe_socket(access);
  if (access.kind == SocketAccess::Kind::Bind) {
    if (access.port == 0 && !access.name.starts_with('@')) return {};
    const std::string address = describe_socket({.port = access.port, .name = access.name});
    bound_.insert(address);
    return claim(std::to_string(std::hash<std::string>()(address)), address);
  }
  if (rules_.services == JobRules::Services::Unwatched || !is_host_service(access)) return {};
  // Port 0 only asks for a route.
  if (access.port == 0 && access.name.empty()) return {};
  if (seen_.service.empty()) seen_.service = description;
  if (rules_.services == JobRules::Services::Claimed) return claim("server", "a server at " + description);
  // A private network has only the job's own servers, whatever their ports.
  return {.error = rules_.has_private_network && access.name.empty() ? 0 : ECONNREFUSED};
}

CallDecision CallPolicy::claim(const std::string& resource, const std::string& description) {
  if (rules_.claims.empty() || claims_.contains(resource)) return {};
  Descriptor lock(::open((rules_.claims / resource).c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0600));
  if (!lock || ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    seen_.contested = description;
    return {.stops_job = true};
  }
  claims_.emplace(resource, std::move(lock));
  return {};
}

}  // namespace reproof
