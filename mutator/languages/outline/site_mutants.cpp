#include "mutator/languages/outline/site_mutants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "mutator/generate/suppressions.hpp"
#include "support/ascii.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

/// `Findings` keeps views.
std::string_view lasting(const std::string& reason) {
  static std::mutex mutex;
  static std::set<std::string> reasons;
  const std::scoped_lock lock(mutex);
  return *reasons.insert(reason).first;
}

class SiteMutator {
 public:
  SiteMutator(const Outline& outline, const Spelling& spelling)
      : outline_(outline),
        spelling_(spelling),
        line_at_(outline.source->bytes),
        suppressions_(outline.source->bytes, comments()) {}

  void apply(const Site& site, const Operator& op, const OperatorChoice& operators) {
    if (!site.skipped.empty()) return skip(site, lasting(site.skipped));
    const auto negate = operators.find("negate");
    const bool is_negated = site.is_condition && negate != operators.end() &&
                            (site.in_guard || negate->second == Extent::Everywhere);
    if (is_negated && (op.group == "comparison" || op.name == "remove_negation"))
      return skip(site, "same as another mutant");

    const std::size_t at = site.token.end > 0 ? site.token.begin : site.range.begin;
    Candidate candidate{.source = outline_.source,
                        .range = site.range,
                        .line = line_at_(at),
                        .token = at,
                        .operator_name = op.name,
                        .flat_original = flat(site.range),
                        .function = site.function,
                        .own_switch = site.own_switch,
                        .in_constexpr = site.is_fixed,
                        .prologue = outline_.prologue};
    candidate.ignored = suppressions_.covers(candidate.line, op.name);
    if (!site.replacement.empty()) {
      candidate.flat_replacement = site.replacement;
    } else if (op.group == "conditions") {
      force(site, op, candidate);
    } else {
      candidate.flat_replacement = replacement_for(site, op);
      if (op.target == Target::FunctionBody) candidate.change = Change::Emptied;
      if (op.group == "boundary" && site.is_pure) compare_operands(site, candidate);
    }
    candidate.replacement = fitted(site, candidate.flat_replacement);
    findings.candidates.push_back(std::move(candidate));
  }

  Findings findings;

 private:
  [[nodiscard]] std::vector<Comment> comments() const {
    std::vector<Comment> comments;
    comments.reserve(outline_.comments.size());
    for (const Range& range : outline_.comments)
      comments.push_back({outline_.text(range), line_at_(range.begin), line_at_(range.end - 1)});
    return comments;
  }

  void skip(const Site& site, std::string_view reason) { findings.skipped.emplace(site.range.begin, reason); }

  /// On one line and without comments, for names and ids.
  [[nodiscard]] std::string flat(const Range& range) const {
    std::string line;
    auto comment = std::ranges::lower_bound(outline_.comments, range.begin, {}, &Range::begin);
    for (std::size_t at = range.begin; at < range.end; ++at) {
      const bool opens_comment = comment != outline_.comments.end() && comment->begin == at;
      if (opens_comment) at = comment++->end - 1;
      const char c = outline_.source->bytes[at];
      if (!opens_comment && std::isspace(static_cast<unsigned char>(c)) == 0) {
        line += c;
      } else if (!line.ends_with(' ')) {
        line += ' ';
      }
    }
    return line;
  }

  void force(const Site& site, const Operator& op, Candidate& candidate) const {
    const bool to_true = op.name == "never_fire" ? !site.value : site.value;
    candidate.change = op.name == "negate" ? Change::Inverted : to_true ? Change::ToTrue : Change::ToFalse;
    const std::string text = forced(outline_.text(site.range), candidate.change, spelling_);
    candidate.flat_replacement = op.target == Target::Operand ? "(" + text + ")" : text;
    candidate.missing_input =
        fmt::format("`{}` was never {}", candidate.flat_original, to_true ? "false" : "true");
  }

  void compare_operands(const Site& site, Candidate& candidate) const {
    const std::string left = flat(site.left);
    const std::string right = flat(site.right);
    candidate.differs_when = fmt::format(fmt::runtime(spelling_.may_be_equal), left, right);
    const auto is_number = [](const std::string& text) {
      return contains("-.0123456789", text.substr(0, 1));
    };
    candidate.missing_input = is_number(left)    ? fmt::format("`{}` was never exactly {}", right, left)
                              : is_number(right) ? fmt::format("`{}` was never exactly {}", left, right)
                                                 : fmt::format("`{}` was never equal to `{}`", left, right);
  }

  [[nodiscard]] std::string with_token(const Site& site, std::string_view token) const {
    // `a+-b` must become neither `a--b` nor `a++b`.
    std::string head(outline_.text({site.range.begin, site.token.begin}));
    if (site.has_open_left && token == "<") head = fmt::format("({}) ", outline_.text(site.left));
    const std::string_view tail = outline_.text({site.token.end, site.range.end});
    const auto gap = [](std::string_view edge) {
      return !edge.empty() && contains("+-*/=", edge) ? " " : "";
    };
    return fmt::format("{}{}{}{}{}", head, gap(head.substr(head.empty() ? 0 : head.size() - 1)), token,
                       gap(tail.substr(0, 1)), tail);
  }

  [[nodiscard]] std::string replacement_for(const Site& site, const Operator& op) const {
    const std::string_view original = outline_.text(site.range);
    switch (op.target) {
      case Target::LogicalOperator:
        return fmt::format("(({}) {} ({}))", outline_.text(site.left),
                           op.to == "&&" ? spelling_.both : spelling_.either, outline_.text(site.right));
      case Target::BooleanLiteral:
        return std::string(original == spelling_.yes ? spelling_.no : spelling_.yes);
      case Target::StringLiteral:
        return site.value ? "\"\"" : "\"reproof\"";
      case Target::OptionalChain:
        return with_token(site, site.op);
      case Target::FunctionBody:
        return "{}";
      case Target::VoidCall:
      case Target::Assignment:
      case Target::ReturnValue:
        return std::string(spelling_.nothing);
      default:
        return with_token(site, spelling_.swapped(outline_.text(site.token), op.to));
    }
  }

  /// Keeps the text apart from its neighbours.
  [[nodiscard]] std::string fitted(const Site& site, std::string text) const {
    const std::string& bytes = outline_.source->bytes;
    if (site.needs_semicolon && text.starts_with('(') && bytes[site.range.begin] != '(') text.insert(0, ";");
    if (site.range.begin > 0 && is_word_byte(bytes[site.range.begin - 1]) && is_word_byte(text.front()))
      text.insert(0, " ");
    if (is_word_byte(bytes[site.range.end]) && is_word_byte(text.back())) text += ' ';
    return text;
  }

  const Outline& outline_;
  const Spelling& spelling_;
  LineIndex line_at_;
  Suppressions suppressions_;
};

}  // namespace

LineIndex::LineIndex(std::string_view bytes) {
  for (std::size_t at = bytes.find('\n'); at != bytes.npos; at = bytes.find('\n', at + 1))
    starts_.push_back(at + 1);
}

std::size_t LineIndex::operator()(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(starts_, offset) - starts_.begin());
}

std::string forced(std::string_view condition, Change change, const Spelling& spelling) {
  if (change == Change::Inverted) return fmt::format("{}({})", spelling.negation, condition);
  return change == Change::ToTrue ? fmt::format("({}) {} {}", condition, spelling.either, spelling.yes)
                                  : fmt::format("({}) {} {}", condition, spelling.both, spelling.no);
}

Findings mutants_of(const Outline& outline, const OperatorChoice& operators, const Spelling& spelling) {
  SiteMutator mutator(outline, spelling);
  for (const Site& site : outline.sites) {
    for (const Operator& op : all_operators()) {
      const auto chosen = operators.find(op.name);
      if (chosen != operators.end() && op.target == site.target && (op.from.empty() || op.from == site.op) &&
          (site.only.empty() || site.only == op.name) &&
          (site.in_guard || chosen->second == Extent::Everywhere))
        mutator.apply(site, op, operators);
    }
  }
  return std::move(mutator.findings);
}

}  // namespace reproof::scan
