#include "mutator/languages/outline/compiled_language.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/json/json.hpp"
#include "support/number.hpp"
#include "support/plain_command.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

constexpr std::string_view opening_mark = "/*reproof<";
constexpr std::string_view closing_mark = "/*reproof>*/";

/// A switch in an instrumented text.
struct MarkedSwitch {
  std::size_t slot = 0;
  Range range;
};

/// Outer ones come before those within them.
std::vector<MarkedSwitch> marked_switches(std::string_view text) {
  const std::string_view common = opening_mark.substr(0, opening_mark.size() - 1);
  std::vector<MarkedSwitch> switches;
  std::vector<std::size_t> open;
  for (std::size_t at = text.find(common); at != text.npos; at = text.find(common, at + 1)) {
    if (const auto slot = leading_number<std::size_t>(text.substr(at + opening_mark.size()))) {
      open.push_back(switches.size());
      switches.push_back({*slot, {text.find("*/", at) + 2, text.size()}});
    } else if (!open.empty()) {
      switches[open.back()].range.end = at;
      open.pop_back();
    }
  }
  return switches;
}

std::size_t offset_of(std::string_view text, const ErrorPlace& place, bool in_characters) {
  std::size_t at = 0;
  for (std::size_t line = 1; line < place.line && at < text.size(); ++line)
    at = std::min(text.find('\n', at), text.size() - 1) + 1;
  for (std::size_t column = 1; column < place.column && at < text.size(); ++column) {
    ++at;
    while (in_characters && at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80) ++at;
  }
  return at;
}

/// The innermost switch at `offset`. An error at its very start is about its value, which the next one out
/// may be at fault for. Outside all switches, one nearby has changed what the compiler infers.
void blame_offset(std::vector<MarkedSwitch> switches, std::size_t offset, std::set<std::size_t>& slots) {
  bool is_held = false;
  for (auto one = switches.rbegin(); one != switches.rend(); ++one) {
    if (!one->range.holds(offset)) continue;
    slots.insert(one->slot);
    is_held = true;
    if (offset > one->range.begin) return;
  }
  if (is_held) return;
  constexpr std::size_t most_nearby = 6;
  std::ranges::sort(switches, {}, [&](const MarkedSwitch& one) {
    return offset < one.range.begin ? one.range.begin - offset : offset - one.range.end;
  });
  for (std::size_t i = 0; i < std::min(most_nearby, switches.size()); ++i) slots.insert(switches[i].slot);
}

/// A compiler may name a file from a folder above the project's root, or below it.
bool may_be_same_file(const std::string& printed, const std::string& file) {
  const std::string own = "/" + file;
  const std::string other = "/" + fs::path(printed).lexically_normal().string();
  return own.ends_with(other) || other.ends_with(own);
}

}  // namespace

std::optional<ErrorPlace> error_place_in(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() < 3) return std::nullopt;
  const auto line = whole_number<std::size_t>(parts[1]);
  const auto column = leading_number<std::size_t>(parts[2]);
  if (!line || !column) return std::nullopt;
  return ErrorPlace{std::string(trim(parts[0])), *line, *column};
}

std::vector<Insertion> CompiledLanguage::switch_changes(
    const ParseRequest& request, const std::multimap<std::size_t, const FileChange*>& changes) const {
  std::vector<Insertion> insertions;
  for_changed_bodies(*this, request, changes, [&](const std::vector<ChangedBody>& bodies) {
    std::vector<Insertion> own;
    for (const ChangedBody& body : bodies) {
      const std::optional<Around> around = body_switch(body);
      if (!around) return;
      own.push_back({.source = body.original.source,
                     .range = body.range,
                     .slot = body.slot,
                     .before = around->first,
                     .after = around->second,
                     .prologue = body.original.prologue,
                     .keeps_warnings = true});
    }
    std::ranges::move(own, std::back_inserter(insertions));
  });
  return insertions;
}

Mutant CompiledLanguage::instrumented(std::vector<Insertion> insertions, const fs::path& table,
                                      std::size_t slots) const {
  for (Insertion& insertion : insertions) {
    // The blank keeps a `/` before it from opening a comment.
    insertion.before.insert(0, fmt::format(" {}{}*/", opening_mark, insertion.slot));
    insertion.after += fmt::format(" {}", closing_mark);
  }
  Mutant mutant = OutlinedLanguage::instrumented(insertions, table, slots);
  complete(mutant, insertions);
  return mutant;
}

std::set<std::size_t> CompiledLanguage::blamed_slots(const std::vector<Insertion>& insertions,
                                                     std::string_view build_output) const {
  const std::vector<ErrorPlace> errors = errors_in(build_output);
  std::set<std::size_t> slots;
  for (const FileChange& change : instrumented(insertions, "", 0).changes) {
    const std::string text = mutated_bytes(change);
    const std::vector<MarkedSwitch> switches = marked_switches(text);
    for (const ErrorPlace& error : errors) {
      if (!may_be_same_file(error.file, change.source->file)) continue;
      const std::size_t offset = offset_of(text, error, counts_characters());
      blame_offset(switches, offset, slots);
      // The runtime itself does not build.
      if (offset > text.size() - change.splices.back().text.size()) {
        for (const MarkedSwitch& one : switches) slots.insert(one.slot);
      }
    }
  }
  return slots;
}

Around CompiledLanguage::rewording(const Candidate& candidate) const {
  return {" /* " + replace_all(printable(candidate.flat_replacement), "*", " * ") + " */ ", " /**/"};
}

std::string CompiledLanguage::with_test_flag(const std::string& command, std::string_view program,
                                             std::string_view flag) {
  const auto plain = parse_plain_command(command);
  if (!plain || plain->words.size() < 2 || fs::path(plain->words[0]).filename() != program ||
      plain->words[1] != "test")
    return "";
  const std::vector<ShellToken> tokens = shell_tokens(plain->call, "");
  const std::size_t at = std::ranges::find(tokens, "test", &ShellToken::text)->end;
  return fmt::format("{}{} {}{}", plain->lead, plain->call.substr(0, at), flag, plain->call.substr(at));
}

std::string CompiledLanguage::with_settings(std::string_view text, const std::string& settings) {
  std::string filled(text);
  for (const JsonValue& setting : parse_json(settings, "settings").children) {
    std::string value(setting.source);
    if (setting.type == JsonValue::Type::String) {
      value = "\"";
      for (const char c : setting.string) value += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
      value += "\\x00\"";
    }
    filled = replace_all(filled, "SETTING_" + setting.key, value);
  }
  return filled;
}

}  // namespace reproof::scan
