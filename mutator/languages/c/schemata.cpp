#include "mutator/languages/c/schemata.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "mutator/languages/c/runtime.hpp"
#include "mutator/languages/c/statements.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

Insertion around(const Candidate& candidate, std::size_t slot, std::string before, std::string after) {
  return {.source = candidate.source,
          .range = candidate.range,
          .slot = slot,
          .before = std::move(before),
          .after = std::move(after),
          .variable = candidate.variable,
          .includers = candidate.includers,
          .expansion = candidate.expansion};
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

FileChange spliced(std::vector<Insertion> insertions) {
  sort_outermost_first(insertions);
  merge_variable_insertions(insertions);
  return with_insertions(insertions);
}

/// A macro call gives way to one expansion with all of its insertions. The call stays, for its lines.
constexpr std::string_view drop_macro = "#define REPROOF_DROP(call)\n";

std::vector<Insertion> with_expansions(std::vector<Insertion> insertions) {
  std::vector<Insertion> outer;
  std::map<Range, std::vector<Insertion>> by_call;
  const std::shared_ptr<const Source> file = insertions.front().source;
  for (Insertion& insertion : insertions) {
    const Range call = insertion.range;
    if (!insertion.expansion.text) {
      outer.push_back(std::move(insertion));
      continue;
    }
    insertion.source = insertion.expansion.text;
    insertion.range = insertion.expansion.range;
    by_call[call].push_back(std::move(insertion));
  }
  // With the last slot, it lies within any other insertion around the same call.
  for (auto& [call, inner] : by_call)
    outer.push_back({file, call, SIZE_MAX, mutated_bytes(spliced(std::move(inner))) + " REPROOF_DROP(", ")"});
  return outer;
}

FileChange instrument_file(std::vector<Insertion> insertions, const std::string& runtime) {
  FileChange change = spliced(with_expansions(std::move(insertions)));
  change.splices.insert(change.splices.begin(), {.offset = text_start(change.source->bytes),
                                                 .text = file_prologue(runtime, change.source->file)});
  return change;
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
  const Range change = changed_bytes(*syntax.source, splice);
  const auto holds_change = [&](const Range& range) { return range.holds(change); };
  std::vector<Insertion> insertions;
  if (std::ranges::any_of(syntax.inactive, holds_change) ||
      std::ranges::any_of(syntax.comments, holds_change))
    return insertions;
  for (const Node& function : syntax.functions) probe_statements(function, syntax, change, slot, insertions);
  return insertions;
}

bool insertions_cover(const Syntax& syntax, const Splice& splice, const std::vector<Insertion>& insertions) {
  const Range change = changed_bytes(*syntax.source, splice);
  return !insertions.empty() && std::ranges::all_of(syntax.tokens, [&](const Range& token) {
    return !token.overlaps(change) || std::ranges::any_of(insertions, [&](const Insertion& insertion) {
      return insertion.range.holds(token);
    });
  });
}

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
  const std::string runtime = runtime_source(table, slots).append(drop_macro);
  Mutant mutant;
  Includers includers;
  for (auto& [file, own] : by_file) {
    std::ranges::copy(own.front().includers, std::back_inserter(includers));
    const std::string opening = own.front().keeps_warnings ? "#pragma GCC diagnostic push\n" + runtime +
                                                                 "\n#pragma GCC diagnostic pop\n"
                                                           : runtime;
    mutant.changes.push_back(instrument_file(std::move(own), opening));
  }
  touch_files(includers, mutant);
  return mutant;
}

}  // namespace reproof::scan
