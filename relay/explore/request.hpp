#pragma once
// What the search needs to know of a request, whatever its protocol.

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace reproof::explore {

/// FNV-1a, which is the same in every program.
inline std::uint64_t hash_of(std::string_view bytes, std::uint64_t hash = 14695981039346656037U) {
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 1099511628211U;
  return hash;
}

/// The keys that a request may read and write, by their hashes.
struct Footprint {
  static constexpr std::uint64_t any_key = 0;

  std::vector<std::uint64_t> reads;
  std::vector<std::uint64_t> writes;

  static Footprint reading_any() { return {.reads = {any_key}}; }
  static Footprint writing_any() { return {.writes = {any_key}}; }

  [[nodiscard]] bool empty() const { return reads.empty() && writes.empty(); }

  void add(const Footprint& other) {
    add_keys(reads, other.reads);
    add_keys(writes, other.writes);
  }

  /// Whether the order of the two can matter.
  [[nodiscard]] bool conflicts(const Footprint& other) const {
    return meet(writes, other.writes) || meet(writes, other.reads) || meet(reads, other.writes);
  }

 private:
  using Keys = std::vector<std::uint64_t>;
  static constexpr size_t max_keys = 64;

  static void add_keys(Keys& to, const Keys& more) {
    for (const std::uint64_t key : more) {
      if (to.size() == max_keys) to = {any_key};
      if (!meet_all(to, key)) to.push_back(key);
    }
  }

  static bool meet_all(const Keys& keys, std::uint64_t key) {
    return std::ranges::any_of(keys, [&](std::uint64_t own) { return own == key || own == any_key; });
  }

  static bool meet(const Keys& a, const Keys& b) {
    return std::ranges::any_of(
        b, [&](std::uint64_t key) { return key == any_key ? !a.empty() : meet_all(a, key); });
  }
};

struct Request {
  /// One line without literals, as in "GET n".
  std::string text;
  /// A digest of the content, which tells apart requests of one text. It is too short to give a secret away.
  std::uint8_t mark = 0;
  Footprint footprint;
  /// The server may keep it waiting, as for a lock.
  bool may_block = true;
  bool has_reply = true;
};

}  // namespace reproof::explore
