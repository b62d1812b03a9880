#include "commands/authoring/guards.hpp"

#include <algorithm>

#include "commands/authoring/token_guards.hpp"
#include "mutator/languages/c/parser.hpp"
#include "mutator/languages/languages.hpp"
#include "mutator/languages/outline/outlined_language.hpp"
#include "support/ascii.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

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

/// Without a build's flags, libclang drops each `if` that needs a missing header from its tree, but not from
/// its tokens. The C family works without libclang too, as Java and C# do.
std::vector<scan::Range> tokens_of_code(const std::shared_ptr<const Source>& source) {
  try {
    return is_c_family(source->file) ? scan::tokens_of(source) : words_of_code(source->bytes);
  } catch (const Error&) {
    return words_of_code(source->bytes);
  }
}

}  // namespace

std::optional<SourceLanguage> source_language_of(const std::string& file, std::string_view text) {
  constexpr std::pair<std::string_view, SourceLanguage> extensions[] = {
      {" .c .h .m ", SourceLanguage::C},
      {" .cc .cpp .cxx .hh .hpp .hxx .inl .ipp .mm .cu .java .cs .kt ", SourceLanguage::Cpp},
      {" .js .cjs .mjs .jsx .ts .cts .mts .tsx ", SourceLanguage::JavaScript},
      {" .py ", SourceLanguage::Python},
      {" .go ", SourceLanguage::Go},
      {" .rs ", SourceLanguage::Rust},
      {" .sh .bash .zsh ", SourceLanguage::Shell}};
  const std::string extension = " " + fs::path(file).extension().string() + " ";
  for (const auto& [names, language] : extensions) {
    if (contains(names, extension)) return language;
  }
  if (!text.starts_with("#!")) return std::nullopt;
  const std::string_view interpreter = text.substr(0, text.find('\n'));
  if (contains(interpreter, "python")) return SourceLanguage::Python;
  if (contains(interpreter, "node")) return SourceLanguage::JavaScript;
  return contains(interpreter, "sh") ? std::optional(SourceLanguage::Shell) : std::nullopt;
}

std::vector<Guard> guards_of(const fs::path& root, const SourceText& source, SourceLanguage language) {
  // A script may have no extension.
  const std::string file = language == SourceLanguage::Python       ? "a.py"
                           : language == SourceLanguage::JavaScript ? "a.js"
                                                                    : source.source()->file;
  const auto* parsed = dynamic_cast<const scan::OutlinedLanguage*>(scan::language_of(file));
  const auto text = std::make_shared<const Source>(Source{source.source()->file, std::string(source.text())});
  if (language == SourceLanguage::Shell) return shell_guards(text->bytes);
  if (parsed == nullptr) return parenthesised_guards(text->bytes, tokens_of_code(text), language);
  const Project project{root, root, std::nullopt};
  std::vector<Guard> guards;
  parsed->outline({project, {text}}, [&](const scan::Outline& outline) {
    for (const scan::IfStatement& statement : outline.ifs)
      guards.push_back(guard_of(outline, statement, parsed->spelling()));
  });
  std::ranges::sort(guards, {}, &Guard::begin);
  return guards;
}

}  // namespace reproof::authoring
