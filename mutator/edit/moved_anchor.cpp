#include "mutator/edit/moved_anchor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mutator/edit/dead_anchor.hpp"
#include "mutator/edit/source_text.hpp"
#include "mutator/fixture/fixture.hpp"
#include "support/ascii.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json/json.hpp"
#include "support/quoting.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr size_t most_places = 4;
/// Less than this may well be in a file of another name by chance.
constexpr size_t shortest_telling = 8;
constexpr std::string_view now_at = "the guard is now at ";

/// What formatters add and remove: blanks, braces, semicolons, line continuations and trailing commas.
bool is_layout(std::string_view text, size_t at) {
  if (text[at] == '\\') return text.substr(at + 1).starts_with('\n');
  if (text[at] != ',') return contains(" \t\n\r{};", text.substr(at, 1));
  const size_t next = text.find_first_not_of(" \t\n", at + 1);
  return next == npos || contains(")]}", text.substr(next, 1));
}

std::string squeeze(std::string_view text) {
  std::string kept;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!is_layout(text, at)) kept += text[at] == '\'' ? '"' : text[at];
  }
  return kept;
}

/// The offset in `text` of that byte of its squeezed form.
size_t offset_of(std::string_view text, size_t index) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (!is_layout(text, at) && index-- == 0) return at;
  }
  return text.size();
}

std::ptrdiff_t open_braces(std::string_view text) {
  return std::ranges::count(text, '{') - std::ranges::count(text, '}');
}

/// Moves `end` over the braces and the semicolon that make the text from `begin` stand where `old` stood.
size_t close_like(std::string_view old, std::string_view text, size_t begin, size_t end) {
  std::ptrdiff_t surplus = open_braces(text.substr(begin, end - begin)) - open_braces(old);
  for (size_t at = end; surplus != 0 && at < text.size() && is_layout(text, at); ++at) {
    surplus += open_braces(text.substr(at, 1));
    if (surplus == 0) return at + 1;
  }
  const size_t next = text.find_first_not_of(" \t", end);
  return trim(old).ends_with(';') && next != npos && text[next] == ';' ? next + 1 : end;
}

/// Whether the code goes on at `end`, where `old` was closed by a line end or by its block's brace.
bool has_grown(std::string_view old, std::string_view text, size_t end) {
  const bool ends_line = old.ends_with('\n');
  if (!ends_line && !trim(old).ends_with('{')) return false;
  const size_t next = text.find_first_not_of(ends_line ? " \t" : " \t\n", end);
  return next != npos && contains("&|.+-*/%<>=!([", text.substr(next, 1)) &&
         !text.substr(next).starts_with("//") && !text.substr(next).starts_with("/*");
}

/// The edit without the lines that `find` and `replace` share at either end.
Edit without_context(const Edit& edit) {
  auto old_lines = split(edit.find, '\n');
  auto new_lines = split(edit.replace, '\n');
  while (old_lines.size() > 1 && !new_lines.empty() && old_lines.back() == new_lines.back()) {
    old_lines.pop_back();
    new_lines.pop_back();
  }
  while (old_lines.size() > 1 && !new_lines.empty() && old_lines.front() == new_lines.front()) {
    old_lines.erase(old_lines.begin());
    new_lines.erase(new_lines.begin());
  }
  // A final line end closes the anchor, and is no context.
  const std::string end = edit.find.ends_with('\n') && edit.replace.ends_with('\n') ? "\n" : "";
  const auto joined = [&](const auto& lines) { return join({lines.begin(), lines.end()}, "\n") + end; };
  return {.file = edit.file, .find = joined(old_lines), .replace = joined(new_lines)};
}

/// The same change, made to `find` in its new layout. Nothing if that could unbalance braces.
std::optional<std::string> carry_over(const Edit& edit, std::string_view find) {
  const std::string_view old = trim(edit.find);
  const std::string_view replace = trim(edit.replace);
  if (find == old) return std::string(replace);
  const std::string before = squeeze(old);
  const std::string after = squeeze(replace);
  const auto head = static_cast<size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  size_t tail = 0;
  while (head + tail < std::min(before.size(), after.size()) &&
         before.rbegin()[static_cast<long>(tail)] == after.rbegin()[static_cast<long>(tail)])
    ++tail;
  // The layout on either side of the change goes with it, so that words stay apart.
  const auto changed = [&](std::string_view text, size_t size) {
    const size_t begin = head == 0 ? 0 : offset_of(text, head - 1) + 1;
    return text.substr(begin, offset_of(text, size - tail) - begin);
  };
  const std::string_view gone = changed(find, before.size());
  if (open_braces(gone) != open_braces(changed(old, before.size()))) return std::nullopt;
  return std::string(find).replace(static_cast<size_t>(gone.data() - find.data()), gone.size(),
                                   changed(replace, after.size()));
}

/// Code moves between a source and its header, or from JavaScript to TypeScript.
std::string family_of(const fs::path& file) {
  std::string extension = file.extension().string();
  for (const std::string_view family :
       {" .c .cc .cpp .cxx .h .hh .hpp .hxx .inl .ipp ", " .js .cjs .mjs .jsx .ts .cts .mts .tsx "}) {
    if (contains(family, " " + extension + " ")) return std::string(family);
  }
  return extension;
}

}  // namespace

SourceText* AnchorSearch::text_of(const std::string& file) {
  try {
    return &sources_.text(file);
  } catch (const Error&) {
    return nullptr;
  }
}

std::vector<std::string> AnchorSearch::files_like(const std::string& file) {
  if (!files_) files_ = list_();
  const std::string family = family_of(file);
  std::vector<std::string> alike;
  for (const fs::path& other : *files_) {
    if (other != file && family_of(other) == family && !is_fixture_path(other))
      alike.push_back(other.string());
  }
  return alike;
}

std::vector<AnchorSearch::Place> AnchorSearch::places_of(const std::string& find,
                                                         const std::vector<std::string>& files) {
  const std::string wanted = squeeze(find);
  std::vector<Place> places;
  for (const std::string& file : files) {
    SourceText* source = wanted.empty() ? nullptr : text_of(file);
    if (source == nullptr || std::ranges::count(places, source, &Place::source) != 0) continue;
    const std::string_view text = source->text();
    const auto [entry, is_new] = squeezed_.try_emplace(source);
    if (is_new) entry->second = squeeze(text);
    for (size_t at = entry->second.find(wanted); at != npos && places.size() < most_places;
         at = entry->second.find(wanted, at + 1)) {
      const size_t begin = offset_of(text, at);
      const size_t end = offset_of(text, at + wanted.size() - 1) + 1;
      const auto splits_a_word = [&](size_t edge) {
        return edge > 0 && edge < text.size() && is_word_byte(text[edge - 1]) && is_word_byte(text[edge]);
      };
      if (!splits_a_word(begin) && !splits_a_word(end) && !has_grown(find, text, end))
        places.push_back({source, begin, close_like(find, text, begin, end)});
    }
  }
  return places;
}

std::optional<std::string> AnchorSearch::suggest(const Edit& edit) {
  const Edit whole{.file = edit.file, .find = with_lf(edit.find), .replace = with_lf(edit.replace)};
  SourceText* home = text_of(edit.file);
  if (whole.find.empty() || (home != nullptr && !home->find(whole.find, Overlap::Counts, 1).empty()))
    return std::nullopt;

  Edit found;
  std::vector<Place> places;
  for (const Edit& attempt : {whole, without_context(whole)}) {
    if (!places.empty() || attempt.find == found.find) break;
    found = attempt;
    places = places_of(found.find, {edit.file});
    if (!places.empty()) break;
    std::vector<std::string> others = files_like(edit.file);
    if (squeeze(found.find).size() < shortest_telling) {
      std::erase_if(
          others, [&](const fs::path& other) { return other.filename() != fs::path(edit.file).filename(); });
    }
    places = places_of(found.find, others);
  }
  if (places.empty()) return std::nullopt;

  std::vector<std::string> names;
  names.reserve(places.size());
  for (const Place& place : places)
    names.push_back(
        fmt::format("{}:{}", place.source->source()->file, place.source->line_at(place.begin) + 1));
  const Place& place = places.front();
  const bool is_verbatim = !place.source->find(whole.find, Overlap::Counts, 1).empty();
  const std::string_view find =
      is_verbatim ? whole.find : place.source->text().substr(place.begin, place.end - place.begin);
  const std::string& file = place.source->source()->file;
  const bool is_writable = valid_utf8(find) == find && valid_utf8(file) == file &&
                           place.source->find(find, Overlap::Counts, 2).size() == 1;
  if (places.size() > 1 || !is_writable) return printable("the guard may now be at " + join(names, " or "));

  std::vector<std::string> keys;
  if (place.source != home) keys.push_back("\"file\": " + json_quoted(file));
  if (find != whole.find) keys.push_back("\"find\": " + json_quoted(find));
  const bool fits = open_braces(find) == open_braces(found.find);
  const auto replace = is_verbatim ? whole.replace : fits ? carry_over(found, find) : std::nullopt;
  const bool has_replace = replace && valid_utf8(*replace) == *replace;
  if (has_replace && *replace != whole.replace) keys.push_back("\"replace\": " + json_quoted(*replace));
  return printable(fmt::format("{}{}; write {}{}", now_at, names.front(), join(keys, ", "),
                               has_replace ? "" : ", and adapt \"replace\""));
}

std::vector<std::string> AnchorSearch::explain(const std::vector<Edit>& edits, std::string_view problem) {
  const std::vector<std::string_view> faults = split_lines(problem);
  std::vector<std::string> lines(faults.begin(), faults.end());
  for (const Edit& edit : edits) {
    const auto hint = suggest(edit);
    if (!hint) continue;
    if (SourceText* home = text_of(edit.file); home != nullptr && hint->starts_with(now_at)) {
      const std::string guess = ": " + explain_dead_anchor(*home, with_lf(edit.find));
      for (std::string& line : lines) {
        if (line.starts_with(located(edit.place, "")) && line.ends_with(guess))
          line.resize(line.size() - guess.size());
      }
    }
    lines.push_back(located(edit.place, *hint));
  }
  return lines;
}

}  // namespace reproof
