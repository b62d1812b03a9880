#include "mutator/languages/c/syntax.hpp"

#include <algorithm>
#include <functional>

namespace reproof::scan {
namespace {

/// The ranges of `items` are in order, and apart.
template <class Item>
const Item* item_at(const std::vector<Item>& items, std::size_t offset, const auto& range_of) {
  const auto next = std::ranges::upper_bound(
      items, offset, {}, [&](const Item& item) { return std::invoke(range_of, item).begin; });
  return next != items.begin() && std::invoke(range_of, *std::prev(next)).holds(offset) ? &*std::prev(next)
                                                                                        : nullptr;
}

}  // namespace

const Node& Node::bare() const {
  const bool is_shell = kind == NodeKind::Implicit || kind == NodeKind::Parentheses;
  return is_shell && children.size() == 1 ? children.front().bare() : *this;
}

std::string_view Syntax::text(const Range& range) const {
  return std::string_view(source->bytes).substr(range.begin, range.end - range.begin);
}

std::size_t Syntax::line_at(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(line_starts, offset) - line_starts.begin());
}

std::span<const Range> Syntax::tokens_in(const Range& range) const {
  const auto first = std::ranges::lower_bound(tokens, range.begin, {}, &Range::begin);
  return {first, std::ranges::lower_bound(first, tokens.end(), range.end, {}, &Range::begin)};
}

Range Syntax::token_after(std::size_t offset) const {
  const auto next = std::ranges::lower_bound(tokens, offset, {}, &Range::begin);
  return next == tokens.end() ? Range() : *next;
}

Range Syntax::token_before(std::size_t offset) const {
  const auto next = std::ranges::lower_bound(tokens, offset, {}, &Range::begin);
  return next == tokens.begin() ? Range() : *std::prev(next);
}

std::string Syntax::flat(const Range& range) const {
  std::string line;
  std::size_t last_end = 0;
  for (const Range& token : tokens_in(range)) {
    if (!line.empty() && token.begin != last_end) line += ' ';
    line += text(token);
    last_end = token.end;
  }
  return line;
}

const Range* Syntax::macro_at(std::size_t offset) const {
  return item_at(macro_calls, offset, std::identity());
}

const Range* Syntax::hint_at(std::size_t offset) const { return item_at(hints, offset, std::identity()); }

const Expansion* Syntax::expansion_at(std::size_t offset) const {
  return item_at(expansions, offset, &Expansion::range);
}

std::optional<Range> Syntax::as_argument(const Range& range) const {
  const Expansion* expansion = expansion_at(range.begin);
  if (expansion == nullptr) return std::nullopt;
  std::optional<Range> written;
  std::size_t last_index = 0;
  for (const Range& token : tokens_in(range)) {
    const auto found = expansion->arguments.find(token.begin);
    if (found == expansion->arguments.end() || (written && found->second.index != last_index + 1))
      return std::nullopt;
    written = {written.value_or(found->second.written).begin, found->second.written.end};
    last_index = found->second.index;
  }
  return written;
}

}  // namespace reproof::scan
