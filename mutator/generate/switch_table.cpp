#include "mutator/generate/switch_table.hpp"

#include <cstring>

#include "support/hash.hpp"

namespace reproof::scan {
namespace {

using namespace switch_layout;

std::string to_bytes(std::vector<Word> words) {
  if (words.size() < HeaderWords) words.resize(HeaderWords);
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(Word)};
}

Word word_at(std::string_view bytes, std::size_t index) {
  Word word = 0;
  if (bytes.size() >= (index + 1) * sizeof word)
    std::memcpy(&word, bytes.data() + index * sizeof word, sizeof word);
  return word;
}

}  // namespace

std::string idle_table() { return to_bytes({0, idle}); }

std::string probing_table(std::size_t slots) {
  std::vector<Word> words(words_for(slots));
  words[Mode] = probing;
  return to_bytes(std::move(words));
}

std::string mutant_table(std::size_t slot, std::uint64_t hit_limit) {
  return to_bytes({0, first_slot + slot, hit_limit});
}

bool was_loaded(std::string_view table) { return word_at(table, Loaded) != 0; }

std::uint64_t signals_in(std::string_view table) { return word_at(table, Signals); }

std::string probe_mark(const std::string& file) { return "reproof_" + sha256(file).substr(0, 16); }

std::optional<std::vector<SlotReading>> read_probing_table(std::string_view bytes, std::size_t slots) {
  if (bytes.size() != words_for(slots) * sizeof(Word) || word_at(bytes, Mode) != probing) return std::nullopt;
  std::vector<SlotReading> readings(slots);
  for (std::size_t slot = 0; slot < slots; ++slot)
    readings[slot] = {word_at(bytes, words_for(slot)), word_at(bytes, words_for(slot) + 1)};
  return readings;
}

std::optional<MutantReading> read_mutant_table(std::string_view bytes) {
  if (bytes.size() != HeaderWords * sizeof(Word) || word_at(bytes, Mode) < first_slot) return std::nullopt;
  return MutantReading{word_at(bytes, Hits), word_at(bytes, LoopAlarm) != 0};
}

}  // namespace reproof::scan
