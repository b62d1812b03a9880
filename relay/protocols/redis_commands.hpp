#pragma once
// What Redis's own command table says of each command's keys. A test holds it to a real server's answers.

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace reproof::relay {

/// Where a run of keys lies among a command's words. Its name is word 0.
struct KeyPlace {
  enum class Kind : std::uint8_t {
    None,
    /// One key, at `word`.
    Single,
    /// From `word` to the end, but for the last `spare` words.
    Rest,
    /// After the count of keys at `word`.
    Counted,
    /// The first half of what follows STREAMS, which is at `word` or later.
    Streams,
    /// At `word`; or, if that is empty, after KEYS.
    Migrate,
  };

  Kind kind = Kind::None;
  std::uint8_t word = 1;
  std::uint8_t step = 1;
  std::uint8_t spare = 0;
};

struct RedisCommand {
  enum class Access : std::uint8_t {
    /// It concerns only its connection.
    None,
    Reads,
    Writes,
    /// It may read or write keys that it does not name.
    ReadsAny,
    WritesAny,
  };

  Access access = Access::WritesAny;
  std::array<KeyPlace, 2> places;
};

/// `name` is in upper case. Null for a command that is not in the table, such as most modules'.
const RedisCommand* find_redis_command(std::string_view name);

/// The keys among `words`, in order. A channel counts as a key.
std::vector<std::string_view> keys_of(const RedisCommand& command, std::span<const std::string_view> words);

/// True if replies stop matching requests one to one after `command`.
bool ends_pairing(std::string_view command);

/// The words of one whole command, in either form. `request` is a frame that the Redis framer has cut.
std::vector<std::string_view> redis_words(std::string_view request);

}  // namespace reproof::relay
