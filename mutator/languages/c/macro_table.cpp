#include "mutator/languages/c/macro_table.hpp"

#include <span>

#include "mutator/languages/c/nodes.hpp"
#include "support/ascii.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

MacroTokens tokens_of(CXTranslationUnit parsed, CXCursor definition) {
  const Libclang& clang = libclang();
  CXToken* raw = nullptr;
  unsigned count = 0;
  clang.tokenize(parsed, clang.getCursorExtent(definition), &raw, &count);
  MacroTokens tokens;
  unsigned last_end = 0;
  for (const CXToken& token : std::span(raw, count)) {
    if (clang.getTokenKind(token) == CXToken_Comment) continue;
    const CXSourceRange extent = clang.getTokenExtent(parsed, token);
    // A token at the start of a continued line holds the backslash before it.
    std::string text = clang.take(clang.getTokenSpelling(parsed, token));
    text = replace_all(replace_all(text, "\\\r\n", ""), "\\\n", "");
    if (!text.empty()) tokens.push_back({text, place_of(clang.getRangeStart(extent)).offset != last_end});
    last_end = place_of(clang.getRangeEnd(extent)).offset;
  }
  clang.disposeTokens(parsed, raw, count);
  return tokens;
}

std::size_t count_definitions(std::string_view text, std::string_view name) {
  std::size_t found = 0;
  for (std::size_t at = text.find(name); at != text.npos; at = text.find(name, at + 1)) {
    const std::string_view before = text.substr(0, text.substr(0, at).find_last_not_of(" \t") + 1);
    const std::size_t end = at + name.size();
    if (before.ends_with("define") && (end == text.size() || !is_word_byte(text[end]))) ++found;
  }
  return found;
}

}  // namespace

MacroTable::MacroTable(CXTranslationUnit parsed, const std::vector<CXCursor>& top) : parsed_(parsed) {
  for (std::size_t point = 0; point < top.size(); ++point) {
    if (top[point].kind == CXCursor_MacroDefinition)
      by_name_[libclang().take(libclang().getCursorSpelling(top[point]))].push_back({point, top[point], {}});
  }
}

MacroTable::Definition* MacroTable::find(const std::string& name, std::size_t point) {
  const auto named = by_name_.find(name);
  if (named == by_name_.end()) return nullptr;
  Definition* latest = nullptr;
  for (Definition& definition : named->second) {
    if (definition.point < point) latest = &definition;
  }
  return latest;
}

MacroLookup MacroTable::at(std::size_t point) {
  return [this, point](const std::string& name) -> const Macro* {
    Definition* definition = find(name, point);
    if (definition == nullptr) return nullptr;
    if (!definition->macro) definition->macro = read_macro(tokens_of(parsed_, definition->cursor));
    return &*definition->macro;
  };
}

bool MacroTable::varies(const std::string& name, std::size_t point) {
  const Libclang& clang = libclang();
  CXFile file = place_of(clang.getCursorLocation(find(name, point)->cursor)).file;
  // The command line defines it.
  if (file == nullptr) return true;
  std::size_t size = 0;
  const char* text = clang.getFileContents(parsed_, file, &size);
  return text == nullptr || count_definitions({text, size}, name) > 1;
}

}  // namespace reproof::scan
