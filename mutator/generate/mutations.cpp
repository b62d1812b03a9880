#include "mutator/generate/mutations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "mutator/edit/source_text.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

/// `range` with its lines completed, and `more` lines on either side.
Range widened(std::string_view bytes, Range range, std::size_t more) {
  for (std::size_t step = 0; step <= more; ++step) {
    const std::size_t outside = step == 0 ? 1 : 2;
    const std::size_t above = range.begin < outside ? bytes.npos : bytes.rfind('\n', range.begin - outside);
    range.begin = above == bytes.npos ? 0 : above + 1;
    range.end = std::min(bytes.find('\n', range.end + outside - 1), bytes.size());
  }
  if (range.end < bytes.size() && bytes[range.end - 1] == '\r') --range.end;
  return range;
}

Edit anchored_edit(const Candidate& candidate, SourceText& text) {
  const std::string_view bytes = candidate.source->bytes;
  const Range& own = candidate.range;
  for (std::size_t more = 0;; more = 2 * more + 1) {
    Range around = widened(bytes, own, more);
    if (more == 0) around.begin = std::min(own.begin, bytes.find_first_not_of(" \t", around.begin));
    std::string find = with_lf(bytes.substr(around.begin, around.end - around.begin));
    if (text.find(find, Overlap::Counts, 2).size() > 1) continue;
    const std::string replace =
        fmt::format("{}{}{}", bytes.substr(around.begin, own.begin - around.begin), candidate.replacement,
                    bytes.substr(own.end, around.end - own.end));
    return {.file = candidate.source->file, .find = std::move(find), .replace = with_lf(replace)};
  }
}

auto place_of(const Candidate& candidate) {
  return std::tie(candidate.source->file, candidate.range, candidate.operator_name, candidate.token);
}

}  // namespace

std::vector<Mutation> to_mutations(std::vector<Candidate> candidates, Sources& sources,
                                   Activation activation) {
  constexpr std::size_t id_length = 12;
  constexpr std::size_t longest_quote = 60;
  std::ranges::sort(candidates, {}, place_of);

  std::map<std::string, std::size_t> twins;
  std::vector<Mutation> mutations;
  mutations.reserve(candidates.size());
  for (Candidate& candidate : candidates) {
    const std::string& file = candidate.source->file;
    const std::string content =
        sha256_of_fields({file, candidate.function, candidate.operator_name, candidate.flat_original});
    Mutation& mutation = mutations.emplace_back();
    mutation.id = sha256_of_fields({content, std::to_string(twins[content]++)}).substr(0, id_length);
    mutation.name = fmt::format("{}:{} {} `{}`", file, candidate.line, candidate.operator_name,
                                shortened(valid_utf8(candidate.flat_original), longest_quote));
    mutation.edits = {anchored_edit(candidate, sources.text(file))};
    mutation.killed_by = KilledBy::AnyCheck;
    mutation.activation = candidate.can_switch() ? activation : Activation::Rebuild;
    mutation.ignored = candidate.ignored;
    mutation.origin = {std::string(candidate.operator_name), candidate.function, candidate.line,
                       candidate.range, candidate.replacement};
    mutation.expression = std::make_shared<const Candidate>(std::move(candidate));
  }
  std::erase_if(mutations, [](const Mutation& mutation) { return !mutation.expression->is_wanted; });
  return mutations;
}

void sample(std::vector<Mutation>& mutations, std::size_t count, long long seed) {
  const auto lot = [&](const Mutation& mutation) {
    return sha256_of_fields({std::to_string(seed), mutation.id});
  };
  std::set<std::string> drawn;
  for (const Mutation& mutation : mutations) {
    drawn.insert(lot(mutation));
    if (drawn.size() > count) drawn.erase(std::prev(drawn.end()));
  }
  std::erase_if(mutations, [&](const Mutation& mutation) { return !drawn.contains(lot(mutation)); });
}

}  // namespace reproof::scan
