#include "mutator/edit/syntax_check.hpp"

#include <array>
#include <filesystem>

#include "parse_script.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

struct LanguageParser {
  /// Each is a list with a space on both sides of every word.
  std::string_view extensions;
  std::string_view interpreters;
  SyntaxCheck check;
};

constexpr auto language_parsers = std::to_array<LanguageParser>({
    {" .sh .bash ", " sh bash dash ", {R"(sh -n "$f" 2>/dev/null || bash -O extglob -n "$f")"}},
    {" .py ",
     " python ",
     {R"(p=.venv/bin/python; [ -x $p ] || p=venv/bin/python; [ -x $p ] || p=python3; $p -ISc ')"
      R"(import sys; compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec")' "$f")"}},
    {" .js .cjs .mjs .jsx .ts .cts .mts .tsx ",
     " node ",
     {R"(node --experimental-vm-modules --no-warnings -e "$REPROOF_PARSE_SCRIPT" "$f" "$d")"}},
    {" .json ", "", {R"(python3 -ISc 'import json, sys; json.load(open(sys.argv[1], "rb"))' "$f")"}},
    {" .go ", "", {R"(gofmt -e "$f" >/dev/null)"}},
    {" .rs ", "", {R"(rustfmt --edition 2021 --config-path /dev/null <"$f" >/dev/null)"}},
    {" .rb ", " ruby ", {R"(ruby -c "$f")"}},
    {" .php ", " php ", {R"(php -n -l "$f")"}},
    {" .lua ", " lua ", {R"(luac -p "$f")"}},
    {" .c ", "", {R"(cc -fsyntax-only -I "$d" -I . -I include "$f")", true}},
    {" .h .cc .cpp .cxx .hh .hpp ",
     "",
     {R"(c++ -std=gnu++20 -fsyntax-only -I "$d" -I . -I include -x c++ "$f")", true}},
});

/// `python` for `#!/usr/bin/env python3.11 -u`.
std::string interpreter_of(std::string_view bytes) {
  if (!bytes.starts_with("#!")) return "";
  for (std::string_view word : split(bytes.substr(2, bytes.find_first_of("\r\n") - 2), ' ')) {
    word.remove_prefix(word.rfind('/') + 1);
    if (!word.empty() && word != "env" && !word.starts_with('-'))
      return std::string(word.substr(0, word.find_first_of("0123456789")));
  }
  return "";
}

}  // namespace

std::optional<SyntaxCheck> syntax_check_for(std::string_view file, std::string_view bytes) {
  const std::string extension = " " + std::filesystem::path(file).extension().string() + " ";
  const std::string interpreter = " " + interpreter_of(bytes) + " ";
  for (const LanguageParser& parser : language_parsers) {
    if (contains(parser.extensions, extension)) return parser.check;
  }
  for (const LanguageParser& parser : language_parsers) {
    if (contains(parser.interpreters, interpreter)) return parser.check;
  }
  return std::nullopt;
}

Environment syntax_check_variables() { return {{"REPROOF_PARSE_SCRIPT", std::string(parse_script)}}; }

}  // namespace reproof
