#pragma once
// The switch is a small file that every instrumented process maps, shared. Its path is compiled in, so it
// holds across threads, forks, crashes and cleared environments. Each mutant or probe has a slot.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace reproof::scan {

/// With no mutant on, and nothing recorded.
std::string idle_table();
/// With no mutant on, and each slot recorded.
std::string probing_table(std::size_t slots);
/// With one mutant on. A thread that takes it past `hit_limit` hits sets the first byte and goes on. The
/// supervisor then decides whether to end the job.
std::string mutant_table(std::size_t slot, std::uint64_t hit_limit);

inline constexpr std::uint64_t no_hit_limit = ~std::uint64_t{0};

/// Whether any instrumented program started.
bool was_loaded(std::string_view table);
/// A bit for each signal from outside, such as SIGTERM, that ended an instrumented process.
std::uint64_t signals_in(std::string_view table);

/// A string that each program holds if it was built from the instrumented form of this file.
std::string probe_mark(const std::string& file);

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

/// The layout, for the runtimes.
namespace switch_layout {

using Word = std::uint64_t;

/// The table's first words. Two for each slot follow: its hits, and how many of them differed.
enum Header : std::size_t { LoopAlarm, Mode, HitLimit, Hits, Loaded, Signals, HeaderWords };

// Any other mode is `first_slot` plus the slot that is on.
constexpr Word idle = 0;
constexpr Word probing = 1;
constexpr Word first_slot = 2;

inline std::size_t words_for(std::size_t slots) { return HeaderWords + 2 * slots; }

}  // namespace switch_layout

}  // namespace reproof::scan
