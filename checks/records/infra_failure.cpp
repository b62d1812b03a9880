#include "checks/records/infra_failure.hpp"

#include <array>

#include "checks/records/multi_string_finder.hpp"
#include "checks/records/line_steps.hpp"

namespace reproof::output {
namespace {

enum class Place {
  Anywhere,
  /// It opens the line or a message in it.
  Opening,
  /// It is the type of what was thrown.
  ThrownType,
};

struct Phrase {
  std::string_view text;
  Trouble trouble;
  Place place;
};

constexpr auto kPhrases = std::to_array<Phrase>({
    {"test timed out after ", Trouble::Timeout, Place::Opening},  // go, node
    {"testTimeoutFailure", Trouble::Timeout, Place::Opening},
    {"test did not finish before its parent", Trouble::Timeout, Place::Opening},
    {"Failed: Timeout >", Trouble::Timeout, Place::Anywhere},  // pytest-timeout
    {"Failed: Timeout (>", Trouble::Timeout, Place::Anywhere},
    {"+++ Timeout +++", Trouble::Timeout, Place::Anywhere},
    {"Test case exceeded time limit", Trouble::Timeout, Place::Opening},  // doctest
    {"SIGTERM - Termination request", Trouble::Timeout,
     Place::Opening},                                            // Catch2 or doctest under timeout(1)
    {"Test timed out in ", Trouble::Timeout, Place::Opening},    // Vitest
    {"Exceeded timeout of ", Trouble::Timeout, Place::Opening},  // Jest
    {"std::bad_alloc", Trouble::Memory, Place::ThrownType},
    {"MemoryError", Trouble::Memory, Place::ThrownType},
    {"ArrayMemoryError: ", Trouble::Memory, Place::Anywhere},  // NumPy
    {"java.lang.OutOfMemoryError", Trouble::Memory, Place::ThrownType},
    {"JavaScript heap out of memory", Trouble::Memory, Place::Opening},
    {"Array buffer allocation failed", Trouble::Memory, Place::Opening},
    {"memory allocation of ", Trouble::Memory, Place::Opening},  // Rust
    {"runtime: out of memory", Trouble::Memory, Place::Opening},
    {"fatal error: out of memory", Trouble::Memory, Place::Opening},
    {"Cannot allocate memory", Trouble::Memory, Place::Opening},
    {"Sanitizer: out of memory", Trouble::Memory, Place::Anywhere},
    {"Sanitizer: out-of-memory", Trouble::Memory, Place::Anywhere},
    {"error while loading shared libraries", Trouble::NotStarted, Place::Opening},
});

bool is_in_place(const Phrase& phrase, std::string_view left, std::string_view right) {
  if (phrase.place == Place::Anywhere) return true;
  if (ends_with_any(left, {"\"", "'"})) left.remove_suffix(1);
  if (left.ends_with(" (") && right == ")") return true;
  left = trim(left);
  if (starts_with_any(left, {"Expected", "expected", "Which is:"})) return false;
  if (!is_any(left, {"", "E", "#"}) &&
      !ends_with_any(left, {":", "-", "—", "...", "(", "instance of", "with description", "of type"})) {
    return false;
  }
  if (phrase.place == Place::Opening) return true;
  if (left.ends_with("(")) return false;
  eat_any(right, {"\"", "'"});
  return is_any(right, {"", "."}) || starts_with_any(right, {":", " thrown"});
}

Needles phrase_needles() {
  std::vector<std::string> words;
  words.reserve(kPhrases.size());
  for (const Phrase& phrase : kPhrases) words.emplace_back(phrase.text);
  return Needles(std::move(words));
}

}  // namespace

Trouble trouble_in(std::string_view line) {
  static const Needles needles = phrase_needles();
  Trouble trouble = Trouble::None;
  needles.find(line, [&](size_t word, size_t at) {
    const Phrase& phrase = *std::ranges::find(kPhrases, needles.words()[word], &Phrase::text);
    if (is_in_place(phrase, line.substr(0, at), line.substr(at + phrase.text.size()))) {
      trouble = phrase.trouble;
    }
  });
  return trouble;
}

bool tells_of_missing_tool(std::string_view text) {
  return contains_any(text, {"] Error 127", "No module named ", "Cannot find module ", "Cannot find package ",
                             "error while loading shared libraries"});
}

}  // namespace reproof::output
