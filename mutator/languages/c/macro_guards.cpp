#include "mutator/languages/c/macro_guards.hpp"

#include <algorithm>
#include <set>

#include "mutator/languages/c/statements.hpp"

namespace reproof::scan {
namespace {

void collect_guard_calls(const Node& node, const Syntax& syntax, std::set<Range>& calls) {
  if (is_guard_in_macro(node, syntax)) calls.insert(*syntax.macro_at(node.range.begin));
  for (const Node& child : node.children) {
    if (!is_substatement(node, child, syntax) || !only_logs(child, syntax))
      collect_guard_calls(child, syntax, calls);
  }
}

/// What keeps `__LINE__` as it was, behind a text of one line that replaces this one.
std::string line_ends_of(std::string_view text) {
  std::string ends(static_cast<std::size_t>(std::ranges::count(text, '\n')), '\n');
  return ends;
}

/// This holds however the macro is defined, and reads best.
Candidate in_argument(Candidate candidate, const Range& argument, const Syntax& syntax) {
  candidate.range = argument;
  candidate.line = syntax.line_at(argument.begin);
  candidate.replacement += line_ends_of(syntax.text(argument));
  return candidate;
}

Candidate in_place_of_call(Candidate candidate, const Expansion& expansion,
                           const std::shared_ptr<const Source>& text, const Syntax& syntax) {
  const Range inner{candidate.range.begin - expansion.range.begin,
                    candidate.range.end - expansion.range.begin};
  candidate.expansion = {text, inner};
  candidate.range = expansion.call;
  candidate.token = inner.begin * (text->bytes.size() + 1) + inner.end;
  candidate.replacement =
      std::string(text->bytes).replace(inner.begin, inner.end - inner.begin, candidate.replacement) +
      line_ends_of(syntax.text(expansion.call));
  return candidate;
}

}  // namespace

std::vector<Range> calls_with_guards(const Syntax& syntax) {
  std::set<Range> calls;
  for (const Node& function : syntax.functions) collect_guard_calls(function, syntax, calls);
  return {calls.begin(), calls.end()};
}

MacroTokens tokens_of_call(const Syntax& syntax, const Range& call) {
  MacroTokens tokens;
  std::size_t last_end = call.begin;
  for (const Range& token : syntax.tokens_in(call)) {
    tokens.push_back({std::string(syntax.text(token)), token.begin != last_end});
    last_end = token.end;
  }
  return tokens;
}

Syntax with_calls_written_out(const Syntax& syntax, const std::vector<CallToWriteOut>& calls) {
  Syntax copy;
  std::string bytes;
  std::size_t copied = 0;
  for (const auto& [call, tokens, may_vary] : calls) {
    bytes += syntax.text({copied, call.begin});
    Expansion expansion{.call = call, .range = {bytes.size(), 0}, .may_vary = may_vary};
    const std::span<const Range> written = syntax.tokens_in(call);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (i > 0 && needs_space(tokens[i - 1], tokens[i])) bytes += ' ';
      if (const auto origin = tokens[i].origin)
        expansion.arguments[bytes.size()] = {*origin, written[*origin]};
      bytes += tokens[i].text;
    }
    expansion.range.end = bytes.size();
    bytes += ' ' + line_ends_of(syntax.text(call));
    copied = call.end;
    copy.expansions.push_back(std::move(expansion));
  }
  bytes += syntax.text({copied, syntax.source->bytes.size()});
  copy.source = std::make_shared<const Source>(Source{syntax.source->file, std::move(bytes)});
  return copy;
}

void add_macro_findings(Findings& findings, const Syntax& syntax, const Findings& in_copy,
                        const Suppressions& suppressions) {
  const Syntax& copy = *syntax.expanded;
  std::map<const Expansion*, std::vector<const Candidate*>> by_call;
  for (const Expansion& expansion : copy.expansions) findings.skipped.erase(expansion.call.begin);
  for (const auto& [offset, reason] : in_copy.skipped) {
    if (const Expansion* expansion = copy.expansion_at(offset))
      findings.skipped.emplace(expansion->call.begin, reason);
  }
  for (const Candidate& candidate : in_copy.candidates) {
    const Expansion* expansion = copy.expansion_at(candidate.range.begin);
    if (expansion == nullptr) continue;
    if (expansion->range.holds(candidate.range)) {
      by_call[expansion].push_back(&candidate);
    } else {
      findings.skipped.emplace(expansion->call.begin, "inside a macro");
    }
  }

  for (const auto& [expansion, candidates] : by_call) {
    // A switch in an argument would be lost with the call, so all of a call's mutants take one form.
    const bool keeps_call = expansion->may_vary || std::ranges::all_of(candidates, [&](const Candidate* one) {
                              return copy.as_argument(one->range).has_value();
                            });
    const auto text =
        std::make_shared<const Source>(Source{syntax.source->file, std::string(copy.text(expansion->range))});
    for (const Candidate* candidate : candidates) {
      const std::optional<Range> argument = keeps_call ? copy.as_argument(candidate->range) : std::nullopt;
      if (keeps_call && !argument) {
        findings.skipped.emplace(expansion->call.begin, "inside a macro that has several definitions");
        continue;
      }
      Candidate& added =
          findings.candidates.emplace_back(argument ? in_argument(*candidate, *argument, syntax)
                                                    : in_place_of_call(*candidate, *expansion, text, syntax));
      added.source = syntax.source;
      added.ignored = added.ignored || suppressions.covers(added.line, added.operator_name);
    }
  }
}

}  // namespace reproof::scan
