#include "commands/authoring/parsed_guards.hpp"

#include <algorithm>

#include "mutator/languages/languages.hpp"
#include "mutator/languages/outline/outlined_language.hpp"
#include "support/ascii.hpp"

namespace reproof::authoring {
namespace {

Guard guard_of(const scan::Outline& outline, const scan::IfStatement& statement,
               const scan::Spelling& spelling) {
  const std::string_view header = outline.text(statement.header);
  const scan::Range& condition = statement.condition;
  Guard guard{.begin = statement.header.begin,
              .end = statement.header.begin + header.find_last_not_of(" \t\n:{=>") + 1,
              .closed_at = statement.header.end,
              .is_open_at_start = header.ends_with(':') && header.starts_with("if")};
  if (!statement.removed.empty())
    guard.removed = {statement.whole.begin, statement.whole.end, statement.removed};
  if (condition.end == 0) return guard;
  const auto rewrite = [&](scan::Change change) {
    const std::string text = scan::forced(outline.text(condition), change, spelling);
    const bool touches_keyword =
        is_word_byte(outline.source->bytes[condition.begin - 1]) && is_word_byte(text.front());
    return Rewrite{condition.begin, condition.end, (touches_keyword ? " " : "") + text};
  };
  guard.removed = rewrite(scan::Change::ToFalse);
  guard.negated = rewrite(scan::Change::Inverted);
  return guard;
}

}  // namespace

std::vector<Guard> guards_of(const fs::path& root, const SourceText& source, SourceLanguage language) {
  // A script may have no extension.
  const std::string file = language == SourceLanguage::Python       ? "a.py"
                           : language == SourceLanguage::JavaScript ? "a.js"
                                                                    : source.source()->file;
  const auto* parsed = dynamic_cast<const scan::OutlinedLanguage*>(scan::language_of(file));
  if (parsed == nullptr) return find_guards(source.text(), language);
  const Project project{root, root, std::nullopt};
  const auto text = std::make_shared<const Source>(Source{source.source()->file, std::string(source.text())});
  std::vector<Guard> guards;
  parsed->outline({project, {text}}, [&](const scan::Outline& outline) {
    for (const scan::IfStatement& statement : outline.ifs)
      guards.push_back(guard_of(outline, statement, parsed->spelling()));
  });
  std::ranges::sort(guards, {}, &Guard::begin);
  return guards;
}

}  // namespace reproof::authoring
