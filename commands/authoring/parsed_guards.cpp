#include "commands/authoring/parsed_guards.hpp"

#include <algorithm>

#include "mutator/languages/languages.hpp"
#include "mutator/languages/outline/outlined_language.hpp"
#include "support/ascii.hpp"

namespace reproof::authoring {
namespace {

Guard guard_of(const scan::Outline& outline, const scan::IfStatement& statement,
               const scan::Spelling& spelling) {
  const auto [begin, end] = statement.condition;
  const auto rewrite = [&, begin = begin, end = end](scan::Change change) {
    const std::string text = scan::forced(outline.text(statement.condition), change, spelling);
    const bool touches_keyword = is_word_byte(outline.source->bytes[begin - 1]) && is_word_byte(text.front());
    return Rewrite{begin, end, (touches_keyword ? " " : "") + text};
  };
  const std::string_view header = outline.text(statement.header);
  const bool ends_in_colon = header.ends_with(':');
  return {statement.header.begin,         ends_in_colon ? end : statement.header.end,
          rewrite(scan::Change::ToFalse), rewrite(scan::Change::Inverted),
          statement.header.end,           ends_in_colon && header.starts_with("if")};
}

}  // namespace

std::vector<Guard> guards_of(const fs::path& root, const SourceText& source, SourceLanguage language) {
  if (language != SourceLanguage::JavaScript && language != SourceLanguage::Python)
    return find_guards(source.text(), language);
  // A script may have no extension.
  const auto& parsed = dynamic_cast<const scan::OutlinedLanguage&>(
      *scan::language_of(language == SourceLanguage::Python ? "a.py" : "a.js"));
  const Project project{root, root, std::nullopt};
  const auto text = std::make_shared<const Source>(Source{source.source()->file, std::string(source.text())});
  std::vector<Guard> guards;
  parsed.outline({project, {text}}, [&](const scan::Outline& outline) {
    for (const scan::IfStatement& statement : outline.ifs)
      guards.push_back(guard_of(outline, statement, parsed.spelling()));
  });
  std::ranges::sort(guards, {}, &Guard::begin);
  return guards;
}

}  // namespace reproof::authoring
