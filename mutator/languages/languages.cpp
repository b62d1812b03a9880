#include "mutator/languages/languages.hpp"

#include <algorithm>
#include <array>

#include "mutator/languages/c/language.hpp"
#include "mutator/languages/go/language.hpp"
#include "mutator/languages/javascript/language.hpp"
#include "mutator/languages/python/language.hpp"
#include "mutator/languages/rust/language.hpp"

namespace reproof::scan {
namespace {

std::vector<Insertion> insertions_of(const Language& language, std::vector<Insertion> all) {
  std::erase_if(all, [&](const Insertion& insertion) { return !language.owns(insertion.source->file); });
  return all;
}

}  // namespace

std::span<const Language* const> all_languages() {
  static const std::array table{&c_language(), &go_language(), &javascript_language(), &python_language(),
                                &rust_language()};
  return table;
}

const Language* language_of(const fs::path& file) {
  for (const Language* language : all_languages()) {
    if (language->owns(file)) return language;
  }
  return nullptr;
}

std::string compiling_line(const std::string& command) {
  for (const Language* language : all_languages()) {
    if (std::string line = language->compiling_line(command); !line.empty()) return line;
  }
  return "";
}

Mutant instrument_all(const std::vector<Insertion>& insertions, const fs::path& table, std::size_t slots) {
  Mutant all;
  for (const Language* language : all_languages()) {
    Mutant own = language->instrumented(insertions_of(*language, insertions), table, slots);
    std::ranges::move(own.changes, std::back_inserter(all.changes));
  }
  return all;
}

std::set<std::size_t> blame_build(const std::vector<Insertion>& insertions, std::string_view build_output) {
  std::set<std::size_t> slots;
  for (const Language* language : all_languages())
    slots.merge(language->blamed_slots(insertions_of(*language, insertions), build_output));
  if (!slots.empty()) return slots;
  for (const Insertion& insertion : insertions) slots.insert(insertion.slot);
  return slots;
}

}  // namespace reproof::scan
