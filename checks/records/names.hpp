#pragma once
// Pure functions on the names of checks.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reproof::output {

using Hash = std::uint64_t;

Hash hash_of(std::string_view text);

/// Equal for lines that differ only in numbers, their units, paths and spacing.
Hash shape_of(std::string_view text);

/// Without a final `(1.2 ms)`, `[3s]`, `12ms` or `# time=3ms`.
std::string_view without_timing(std::string_view text);

/// True if `rest`, which follows a name, is empty or sets off details, as `: got 3` and ` (3 ms)` do.
bool opens_details(std::string_view rest);

/// A hand-written line up to where its details seem to start.
std::string_view name_part(std::string_view text);

/// The longest name of a pass that opens `red_check`, or nothing. It settles where a name ends that holds
/// what looks like details, as `UTF-8: reads a name` does. A pass may print its values too, in square
/// brackets.
std::string_view known_name_in(std::string_view red_check, const std::vector<std::string>& passed);

/// The start of a hand-written failure that names it as an `expectRed`. That is its name, unless other checks
/// have that name too and fit it better. The lists are the passes at baseline and in the failure's run.
std::string_view label_for(std::string_view failure, const std::vector<std::string>& passed_before,
                           const std::vector<std::string>& passed_now);

/// `limit` for `guard.py::Guard::limit`. A name in prose is returned whole.
std::string_view last_component(std::string_view name);

/// True if both name one test, one perhaps with more of its file, module or class.
bool same_check(std::string_view a, std::string_view b);

/// A label's place in a text.
struct Span {
  size_t at = 0;
  size_t size = 0;

  [[nodiscard]] size_t end() const { return at + size; }
};

/// True if the span is only a part of the name of a source or data file.
bool inside_file_name(std::string_view text, Span span);

/// How closely a label names a check, best first. Only the checks with the best fit count.
enum class MatchQuality { Whole, Component, Part };

/// In a framework's name, whose components are set off by `.`, `::`, `/` or ` > `.
MatchQuality quality_in_qualified(std::string_view name, Span label);

/// In the hand-written line of a check that did not fail.
MatchQuality quality_in_prose(std::string_view text, Span label);

}  // namespace reproof::output
