#include "checks/records/infra_failure.hpp"

#include <array>

#include "checks/records/line_steps.hpp"
#include "checks/records/multi_string_finder.hpp"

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
  InfraFailure infra_failure;
  Place place;
};

constexpr auto kPhrases = std::to_array<Phrase>({
    {"test timed out after ", InfraFailure::Timeout, Place::Opening},  // go, node
    {"testTimeoutFailure", InfraFailure::Timeout, Place::Opening},
    {"test did not finish before its parent", InfraFailure::Timeout, Place::Opening},
    {"Failed: Timeout >", InfraFailure::Timeout, Place::Anywhere},  // pytest-timeout
    {"Failed: Timeout (>", InfraFailure::Timeout, Place::Anywhere},
    {"+++ Timeout +++", InfraFailure::Timeout, Place::Anywhere},
    {"Test case exceeded time limit", InfraFailure::Timeout, Place::Opening},  // doctest
    {"SIGTERM - Termination request", InfraFailure::Timeout,
     Place::Opening},                                                 // Catch2 or doctest under timeout(1)
    {"Test timed out in ", InfraFailure::Timeout, Place::Opening},    // Vitest
    {"Exceeded timeout of ", InfraFailure::Timeout, Place::Opening},  // Jest
    {"std::bad_alloc", InfraFailure::Memory, Place::ThrownType},
    {"MemoryError", InfraFailure::Memory, Place::ThrownType},
    {"ArrayMemoryError: ", InfraFailure::Memory, Place::Anywhere},  // NumPy
    {"java.lang.OutOfMemoryError", InfraFailure::Memory, Place::ThrownType},
    {"JavaScript heap out of memory", InfraFailure::Memory, Place::Opening},
    {"Array buffer allocation failed", InfraFailure::Memory, Place::Opening},
    {"memory allocation of ", InfraFailure::Memory, Place::Opening},  // Rust
    {"runtime: out of memory", InfraFailure::Memory, Place::Opening},
    {"fatal error: out of memory", InfraFailure::Memory, Place::Opening},
    {"Cannot allocate memory", InfraFailure::Memory, Place::Opening},
    {"Sanitizer: out of memory", InfraFailure::Memory, Place::Anywhere},
    {"Sanitizer: out-of-memory", InfraFailure::Memory, Place::Anywhere},
    {"error while loading shared libraries", InfraFailure::NotStarted, Place::Opening},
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

MultiStringFinder phrase_finder() {
  std::vector<std::string> words;
  words.reserve(kPhrases.size());
  for (const Phrase& phrase : kPhrases) words.emplace_back(phrase.text);
  return MultiStringFinder(std::move(words));
}

}  // namespace

InfraFailure infra_failure_in(std::string_view line) {
  static const MultiStringFinder finder = phrase_finder();
  InfraFailure infra_failure = InfraFailure::None;
  finder.find(line, [&](size_t word, size_t at) {
    const Phrase& phrase = *std::ranges::find(kPhrases, finder.words()[word], &Phrase::text);
    if (is_in_place(phrase, line.substr(0, at), line.substr(at + phrase.text.size()))) {
      infra_failure = phrase.infra_failure;
    }
  });
  return infra_failure;
}

bool tells_of_missing_tool(std::string_view text) {
  return contains_any(text, {"] Error 127", "No module named ", "Cannot find module ", "Cannot find package ",
                             "error while loading shared libraries"});
}

}  // namespace reproof::output
