#pragma once

#include <functional>
#include <string>

#include "runner/plan/shard.hpp"

namespace reproof {

/// The value of an environment variable; empty if it is not set.
using Variables = std::function<std::string(const std::string&)>;

/// "I/N"; or "auto" or "auto/N", which ask the scheduler's variables. Throws an Error for anything else.
Shard parse_shard(const std::string& text, const Variables& variables);

}  // namespace reproof
