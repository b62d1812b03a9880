// The system calls by which a job changes files and calls servers, and the seccomp filter that holds them
// until a Monitor has seen them.
#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runner/supervisor/job_rules.hpp"

namespace reproof {

struct FileAccess {
  enum class Kind {
    Read,
    Execute,
    Append,
    Write,
    WriteUnnamed,
    SetMode,
    SetAttributes,
    Create,
    Remove,
    Move
  };

  Kind kind = Kind::Read;
  /// Absolute, with links resolved as the call resolves them.
  fs::path path;
  /// Of a call that opens it.
  int open_flags = 0;
};

struct SocketAccess {
  enum class Kind { Bind, Connect };

  Kind kind = Kind::Connect;
  /// Of an Internet address.
  int port = 0;
  bool is_loopback = true;
  /// Of a Unix socket: a path, or "@" and an abstract name.
  std::string name;
};

/// What one held call is about to do. It has no entry for what is bound to fail.
struct CallEffects {
  std::vector<FileAccess> files;
  std::optional<SocketAccess> socket;
};

struct HeldCall {
  pid_t thread = 0;
  std::uint32_t architecture = 0;
  int number = 0;
  std::array<std::uint64_t, 6> arguments{};
};

/// Nothing if the process cannot be read, as when it belongs to another user.
std::optional<CallEffects> effects_of(const HeldCall& call);

/// The BPF program that holds the calls which `rules` must see.
const std::string& filter_for(const JobRules& rules);

/// Puts the calling thread under a filter, and returns the descriptor on which its calls arrive, or -1. It is
/// safe between fork and exec.
int install_filter(const std::string& program);

/// It takes Linux 5.9, and that nothing holds this process's calls already.
bool can_hold_calls();

}  // namespace reproof
