#pragma once
// The switch is a small file that every instrumented process maps, shared. Its path is compiled in, so it
// holds across threads, forks, crashes and cleared environments. Each mutant or probe has a slot.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace reproof::scan {

/// With no mutant on, and nothing recorded.
std::string idle_table();
/// With no mutant on, and each slot recorded.
std::string probing_table(std::size_t slots);
/// With one mutant on. A thread that takes it past `hit_limit` hits sets the first byte, and waits to be
/// ended.
std::string mutant_table(std::size_t slot, std::uint64_t hit_limit);

/// A probe stops counting a slot's hits here.
inline constexpr std::uint64_t most_counted_hits = 20'000;

struct SlotReading {
  std::uint64_t hits = 0;
  /// How often the mutant would have given another value. Past the counted hits, it only becomes 1 if it was
  /// 0.
  std::uint64_t differed = 0;
};

struct MutantReading {
  std::uint64_t hits = 0;
  bool hit_the_limit = false;
};

// Nothing if the table was removed or damaged.
std::optional<std::vector<SlotReading>> read_probing_table(std::string_view bytes, std::size_t slots);
std::optional<MutantReading> read_mutant_table(std::string_view bytes);

/// The code that opens each instrumented file, and gives it REPROOF_ON(slot, differs) . It is valid from C89
/// and C++98 on, includes nothing, and leaves line numbers as they were.
std::string runtime_source(const fs::path& table, std::size_t slots);

/// Lines that turn off the warnings which a mutant or its switch may raise.
std::string warning_pragmas();

}  // namespace reproof::scan
