#include "mutator/languages/c/schemata.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "mutator/languages/c/runtime.hpp"
#include "mutator/languages/c/statements.hpp"
#include "support/number.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

Insertion around(const Candidate& candidate, std::size_t slot, std::string before, std::string after) {
  return {candidate.source,   candidate.range,    slot, std::move(before), std::move(after),
          candidate.variable, candidate.includers};
}

/// The bytes that really change, without the context that both sides share.
Range changed_bytes(const Syntax& syntax, const Splice& splice) {
  std::string_view old_text = syntax.text({splice.offset, splice.offset + splice.length});
  std::string_view new_text = splice.text;
  const auto head =
      static_cast<std::size_t>(std::ranges::mismatch(old_text, new_text).in1 - old_text.begin());
  old_text.remove_prefix(head);
  new_text.remove_prefix(head);
  const auto tail = static_cast<std::size_t>(
      std::mismatch(old_text.rbegin(), old_text.rend(), new_text.rbegin(), new_text.rend()).first -
      old_text.rbegin());
  const std::size_t begin = splice.offset + head;
  const std::size_t end = begin + old_text.size() - tail;
  // White space at the start belongs to no statement, so the change is taken to start at the next word.
  const std::size_t first =
      std::min(syntax.source->bytes.find_first_not_of(" \t\r\n", begin), syntax.source->bytes.size());
  return {first, std::max(end, first + 1)};
}

/// Probes the innermost statement in which `change` starts, and those that start within it.
void probe_statements(const Node& node, const Syntax& syntax, const Range& change, std::size_t slot,
                      std::vector<Insertion>& insertions) {
  if (node.kind == NodeKind::Function && node.is_constant) return;
  for (const Node& child : node.children) {
    Range range = child.range;
    if (const Range next = syntax.token_after(range.end); syntax.text(next) == ";") range.end = next.end;
    if (!range.overlaps(change)) continue;
    const bool in_macro = syntax.macro_at(node.range.begin) != nullptr &&
                          syntax.macro_at(node.range.begin) == syntax.macro_at(range.begin);
    const bool starts_inside = change.begin > range.begin;
    const bool has_body = child.kind == NodeKind::Block || child.kind == NodeKind::Label;
    const bool can_probe = is_substatement(node, child, syntax) && !in_macro && !has_body;
    const std::size_t found = insertions.size();
    if (starts_inside || !can_probe) probe_statements(child, syntax, change, slot, insertions);
    const auto holds_start = [&](const Node& inner) {
      return inner.kind == NodeKind::Block && inner.range.holds(change.begin);
    };
    const bool starts_deeper = (insertions.size() > found && insertions[found].range.holds(change.begin)) ||
                               (starts_inside && std::ranges::any_of(child.children, holds_start));
    if (!can_probe || starts_deeper) continue;
    // The second form is one statement, as the body of an `if` or a loop must be.
    const char* form = node.kind == NodeKind::Block || node.kind == NodeKind::Label
                           ? "reproof_on({}, 1); "
                           : "if (reproof_on({}, 1)) {{}} else ";
    insertions.push_back({syntax.source, range, slot, fmt::format(fmt::runtime(form), slot)});
  }
}

/// A condition's variable gets one added test, which all of its insertions share.
void merge_variable_insertions(std::vector<Insertion>& insertions) {
  std::vector<Insertion> merged;
  for (Insertion& insertion : insertions) {
    if (!insertion.variable.empty() && !merged.empty() && merged.back().range == insertion.range) {
      merged.back().before += insertion.before;
      merged.back().after.insert(0, insertion.after);
    } else {
      merged.push_back(std::move(insertion));
    }
  }
  for (Insertion& insertion : merged) {
    if (!insertion.variable.empty())
      insertion.after = "; " + std::exchange(insertion.before, "") + insertion.variable + insertion.after;
  }
  insertions = std::move(merged);
}

FileChange instrument_file(std::vector<Insertion> insertions, const std::string& runtime) {
  std::ranges::sort(insertions, [](const Insertion& a, const Insertion& b) {
    return std::tie(a.range.begin, b.range.end, a.slot) < std::tie(b.range.begin, a.range.end, b.slot);
  });
  merge_variable_insertions(insertions);
  // At one offset, inner insertions close first and outer ones open first.
  std::map<std::size_t, std::pair<std::string, std::string>> texts_at;
  for (const Insertion& insertion : insertions) {
    texts_at[insertion.range.begin].second += insertion.before;
    texts_at[insertion.range.end].first.insert(0, insertion.after);
  }
  FileChange change{.source = insertions.front().source};
  change.splices.push_back(
      {.offset = text_start(change.source->bytes), .text = file_prologue(runtime, change.source->file)});
  for (const auto& [offset, texts] : texts_at)
    change.splices.push_back({.offset = offset, .text = texts.first + texts.second});
  return change;
}

/// File names, without folders, and their lines.
using Mentions = std::map<std::string, std::set<std::size_t>, std::less<>>;

void note_mention(std::string_view line, Mentions& mentions) {
  for (std::size_t colon = line.find(':'); colon != line.npos; colon = line.find(':', colon + 1)) {
    const auto number = leading_number<std::size_t>(line.substr(colon + 1));
    if (!number) continue;
    std::string_view file = line.substr(0, colon);
    // Past the folders, or a colour's escape sequence.
    file.remove_prefix(file.rfind('/') + 1);
    if (const std::size_t colour = file.rfind("\x1b[K"); colour != file.npos) file.remove_prefix(colour + 3);
    mentions[std::string(file)].insert(*number);
    return;
  }
}

/// `whole_files`: a mention of any line counts for all of the file's insertions.
std::set<std::size_t> mentioned_slots(const std::vector<Insertion>& insertions, const Mentions& mentions,
                                      bool whole_files) {
  std::set<std::size_t> slots;
  for (const Insertion& insertion : insertions) {
    const auto lines = mentions.find(fs::path(insertion.source->file).filename().string());
    if (lines == mentions.end()) continue;
    const auto line_at = [&](std::size_t offset) {
      return static_cast<std::size_t>(
                 std::count(insertion.source->bytes.data(), insertion.source->bytes.data() + offset, '\n')) +
             1;
    };
    const auto next = lines->second.lower_bound(line_at(insertion.range.begin));
    if (whole_files || (next != lines->second.end() && *next <= line_at(insertion.range.end)))
      slots.insert(insertion.slot);
  }
  return slots;
}

}  // namespace

Insertion switch_insertion(const Candidate& candidate, std::size_t slot) {
  if (candidate.change == Change::Replaced) {
    return around(candidate, slot,
                  fmt::format("(REPROOF_ON({}, ({})) ? ({}) : (", slot,
                              candidate.differs_when.empty() ? "1" : candidate.differs_when,
                              candidate.flat_replacement),
                  "))");
  }
  // Each outcome of the condition is turned into the other, or kept, while the mutant is on.
  const auto outcome = [&](bool value, Change keeps) {
    if (candidate.change == keeps)
      return fmt::format("((void)REPROOF_ON({}, 0), {})", slot, value ? "1" : "0");
    return fmt::format("{}REPROOF_ON({}, 1)", value ? "!" : "", slot);
  };
  return around(candidate, slot, "(((",
                ") ? " + outcome(true, Change::ToTrue) + " : " + outcome(false, Change::ToFalse) + ") != 0)");
}

Insertion reach_insertion(const Candidate& candidate, std::size_t slot, AtCompileTime manner) {
  // A `constexpr` function may hold a call to the runtime only behind a condition.
  constexpr const char* at_run_time = "(void)(__builtin_is_constant_evaluated() ? 0 : reproof_on({0}, 1)), ";
  constexpr const char* at_compile_time =
      "(void)(__builtin_is_constant_evaluated() ? reproof_on({0}, 1) : 0), ";
  const std::string form = manner == AtCompileTime::RecordNothing ? at_run_time
                           : candidate.in_constexpr               ? std::string(at_compile_time) + at_run_time
                                                                  : "(void)reproof_on({0}, 1), ";
  return around(candidate, slot, "(" + fmt::format(fmt::runtime(form), slot), ")");
}

std::vector<Insertion> reach_insertions(const Syntax& syntax, const Splice& splice, std::size_t slot) {
  const Range change = changed_bytes(syntax, splice);
  const auto holds_change = [&](const Range& range) { return range.holds(change); };
  std::vector<Insertion> insertions;
  if (std::ranges::any_of(syntax.inactive, holds_change) ||
      std::ranges::any_of(syntax.comments, holds_change))
    return insertions;
  for (const Node& function : syntax.functions) probe_statements(function, syntax, change, slot, insertions);
  return insertions;
}

bool insertions_cover(const Syntax& syntax, const Splice& splice, const std::vector<Insertion>& insertions) {
  const Range change = changed_bytes(syntax, splice);
  return !insertions.empty() && std::ranges::all_of(syntax.tokens, [&](const Range& token) {
    return !token.overlaps(change) || std::ranges::any_of(insertions, [&](const Insertion& insertion) {
      return insertion.range.holds(token);
    });
  });
}

std::size_t text_start(std::string_view bytes) { return bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0; }

std::string with_warnings_off(std::string bytes) {
  bytes.insert(text_start(bytes), warning_pragmas() + "#line 1\n");
  return bytes;
}

void add_build_aids(Mutant& mutant, const Candidate& candidate) {
  std::vector<Splice>& splices = mutant.changes.front().splices;
  const std::size_t start = text_start(candidate.source->bytes);
  if (splices.front().offset < start) {
    splices.front().text = with_warnings_off(splices.front().text);
  } else {
    splices.insert(splices.begin(), {.offset = start, .text = with_warnings_off("")});
  }
  touch_files(candidate.includers, mutant);
}

Mutant with_comments_in(std::span<const Candidate* const> candidates) {
  std::map<std::shared_ptr<const Source>, std::map<std::size_t, std::string>> texts;
  for (const Candidate* candidate : candidates) {
    const auto& [begin, end] = candidate->range;
    const std::string_view original = std::string_view(candidate->source->bytes).substr(begin, end - begin);
    std::map<std::size_t, std::string>& own = texts[candidate->source];
    own.try_emplace(text_start(candidate->source->bytes), with_warnings_off(""));
    own[begin] += " /* " + replace_all(candidate->flat_replacement, "*", " * ") + " */ ";
    const std::size_t gap = original.find(' ');
    if (gap < original.find_first_of("\"'/\\")) own[begin + gap] += " /**/";
  }
  Mutant mutant;
  for (const auto& [source, own] : texts) {
    FileChange& change = mutant.changes.emplace_back(FileChange{source});
    for (const auto& [offset, text] : own) change.splices.push_back({.offset = offset, .text = text});
  }
  for (const Candidate* candidate : candidates) touch_files(candidate->includers, mutant);
  return mutant;
}

Mutant instrument(std::vector<Insertion> insertions, const fs::path& table, std::size_t slots) {
  std::map<std::string, std::vector<Insertion>> by_file;
  for (Insertion& insertion : insertions) by_file[insertion.source->file].push_back(std::move(insertion));
  const std::string runtime = runtime_source(table, slots);
  Mutant mutant;
  Includers includers;
  for (auto& [file, own] : by_file) {
    std::ranges::copy(own.front().includers, std::back_inserter(includers));
    mutant.changes.push_back(instrument_file(std::move(own), runtime));
  }
  touch_files(includers, mutant);
  return mutant;
}

std::set<std::size_t> slots_to_blame(const std::vector<Insertion>& insertions,
                                     std::string_view build_output) {
  Mentions in_errors;
  Mentions anywhere;
  for (const std::string_view line : split_lines(build_output)) {
    if (contains(line, "error")) note_mention(line, in_errors);
    note_mention(line, anywhere);
  }
  for (const bool whole_files : {false, true}) {
    for (const Mentions* mentions : {&in_errors, &anywhere}) {
      if (auto slots = mentioned_slots(insertions, *mentions, whole_files); !slots.empty()) return slots;
    }
  }
  return {};
}

}  // namespace reproof::scan
