// The mutants of JavaScript, TypeScript and Python, from their real parsers.

#include <algorithm>

#include "mutator/languages/languages.hpp"
#include "support/temp_dir.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"

using namespace reproof;
using namespace reproof::scan;

namespace {

using Texts = std::vector<std::string>;

struct Parsed {
  Parsed(const std::string& file, const std::string& text, const std::string& operators) {
    write_file(folder.path() / file, text);
    Sources sources(folder.path());
    CandidateSet set([](const std::string&, std::size_t, std::size_t) { return true; });
    const Project project = open_project(folder.path());
    language_of(file)->find_candidates({project, {sources.get(file)}}, choose_operators(operators), sources,
                                       set);
    candidates = std::move(set.candidates);
    std::ranges::sort(candidates, {}, &Candidate::token);
  }

  [[nodiscard]] Texts replacements() const {
    Texts texts;
    for (const Candidate& candidate : candidates) {
      if (!candidate.ignored) texts.push_back(candidate.replacement);
    }
    return texts;
  }

  TempDir folder;
  std::vector<Candidate> candidates;
};

Texts replacements(const std::string& file, const std::string& text, const std::string& operators) {
  return Parsed(file, text, operators).replacements();
}

}  // namespace

TEST_CASE("a guard is an if that leaves, by whichever branch") {
  if (!testing::have({"node", "python3"})) return;
  CHECK(replacements("a.js",
                     "function f(a) { if (a) throw a; if (a.b) g(); if (a.c) g(); else process.exit(1) }",
                     "never_fire") == Texts{"(a) && false", "(a.c) || true"});
  CHECK(replacements("a.py", "def f(a):\n  if a: raise a\n  if a.b: g()\n  elif a.c: sys.exit(1)\n",
                     "never_fire") == Texts{"(a) and False", "(a.c) and False"});
}

TEST_CASE("the condition of a case that leaves is a guard") {
  if (!testing::have({"python3"})) return;
  CHECK(replacements("a.py", "match a:\n  case int() if a > 1: raise E\n  case _ if a > 2: g()\n", "guards")
            .size() == 4);
}

TEST_CASE("a branch that calls a function which never returns makes a guard") {
  if (!testing::have({"node", "python3"})) return;
  CHECK(replacements(
            "a.ts",
            "const die = () => { throw 1 }; function may(a) { while (a) return; throw 1 }\n"
            "class K { no(): never { die() } f(a) { if (a.b) die(); if (a.c) may(a); if (a.d) this.no(); "
            "if (a.e) this.todo(); if (a.f) this.end() } todo() { throw Error('not implemented') } end() { "
            "a.exit() } }",
            "guards")
            .size() == 6);
  CHECK(replacements("a.py",
                     "def die(): raise E\ndef may(a):\n  while a: return\n  raise E\nclass K:\n"
                     "  def no(self) -> NoReturn: die()\n  def todo(self): raise NotImplementedError\n"
                     "  def f(self, a):\n    if a.b: die()\n    if a.c: may(a)\n    if a.d: self.no()\n"
                     "    if a.e: self.todo()\n",
                     "guards")
            .size() == 6);
}

TEST_CASE("a function is named with the classes and functions around it") {
  if (!testing::have({"node", "python3"})) return;
  const auto function_in = [](const std::string& file, const std::string& text) {
    return Parsed(file, text, "negate").candidates.at(0).function;
  };
  CHECK(function_in("a.js", "class K { m() { const inner = () => [].map((a) => { if (a) return }) } }") ==
        "K.m.inner");
  CHECK(function_in("a.py", "class K:\n def m(a):\n  def inner():\n   if a: return\n") == "K.m.inner");
}

TEST_CASE("the code in a JSX attribute is mutated") {
  if (!testing::have({"node"})) return;
  CHECK(replacements("a.jsx", R"(export { a } from "a" with { type: "json" };
    const b = <B id="x" off={a > 1} onClick={() => { if (a) return; }} {...(a > 2 && a)} />;)",
                     "negate,gt_to_ge,replace_string") == Texts{"a >= 1", "!(a)", "a >= 2"});
}

TEST_CASE("operators are swapped in each language's own spelling") {
  if (!testing::have({"node", "python3"})) return;
  CHECK(replacements("a.js", "x = [a === b, a /* < */ < b, a+-b, 'a' + b, a?.b?.(c)]",
                     "eq_to_ne,lt_to_le,add_to_sub,remove_optional") ==
        Texts{"a !== b", "a /* < */ <= b", "a- -b", "a.b?.(c)", "a?.b(c)"});
  CHECK(replacements("a.py", "x = [a is not b, (a) in b, 0 < a < 9, not a, '%s' % a]",
                     "eq_to_ne,ne_to_eq,lt_to_le,remove_negation,rem_to_div") ==
        Texts{"a is b", "(a) not in b", "0 <= a < 9", "0 < a <= 9", "not not a"});
}

TEST_CASE("types, docstrings, imports and logs are not mutated") {
  if (!testing::have({"node", "python3"})) return;
  CHECK(replacements("a.ts",
                     "'use strict'; import a from 'a'; type T = 'x' | true; enum E { A = 'a' }\n"
                     "const o: Record<'k', -1> = { 'k': require('b') }; if (o) console.error('o'); x = 'v'",
                     "all") == Texts{"\"\""});
  CHECK(replacements("a.py",
                     "'doc'\ndef f(a: 'T') -> 'U':\n  'doc'\n  assert a > 1\n  logger.info('a')\nx = 'v'\n",
                     "all") == Texts{"\"\""});
}

TEST_CASE("offsets hold behind wide characters, a byte order mark, CRLF and other encodings") {
  if (!testing::have({"node", "python3"})) return;
  const auto [file, text] = GENERATE(
      table<std::string, std::string>({{"a.js", "\xEF\xBB\xBF/* é🙂 */\r\nx = ['é🙂', a < b]\r\n"},
                                       {"a.js", "x = ['\xE9', a < b]\n"},
                                       {"a.py", "\xEF\xBB\xBFx = ['é🙂', a < b]  # é\r\ny = 1\r\n"},
                                       {"a.py", "# coding: latin-1\nx = ['\xE9', a < b]  # \xE9\n"}}));
  CHECK(replacements(file, text, "lt_to_le") == Texts{"a <= b"});
}

TEST_CASE("the comments of Stryker and mutmut suppress mutants too") {
  if (!testing::have({"node", "python3"})) return;
  CHECK(replacements("a.js",
                     "// Stryker disable next-line EqualityOperator: why\nx = a < 1 + b\n// Stryker disable "
                     "all\nx = a < 2\n"
                     "// Stryker restore all\nx = a < 3\nx = a < 4 // reproof-ignore\n",
                     "lt_to_le,add_to_sub") == Texts{"1 - b", "a <= 3"});
  CHECK(replacements("a.py",
                     "x = a < 1  # pragma: no mutate\nx = a < 2\nx = a < 3  # reproof-ignore: boundary\n",
                     "lt_to_le") == Texts{"a <= 2"});
  CHECK(replacements(
            "a.js", "// Stryker disable next-line all\n\n// eslint-disable-next-line\nx = a < 1\nx = a < 2\n",
            "lt_to_le") == Texts{"a <= 2"});
  CHECK(replacements("a.py", R"(if a < 1:  # pragma: no mutate block

#old
  f("""
text"""
)
  x = a < 2
elif a < 3:
  # pragma: no mutate: block
  x = a < 4
x = a < 5
# pragma: no mutate: start
x = a < 6
# pragma: no mutate: end
x = a < 7)",
                     "lt_to_le") == Texts{"a <= 3", "a <= 5", "a <= 7"});
}

TEST_CASE("a mutant does not join a line that has no semicolon") {
  if (!testing::have({"node"})) return;
  CHECK(replacements("a.js", "f()\na && g()\nif (a)\n  b && g()", "and_to_or") ==
        Texts{";((a) || (g()))", "((b) || (g()))"});
}

TEST_CASE("a function that is sent as text gets no switch") {
  if (!testing::have({"node"})) return;
  const Parsed parsed("a.js",
                      "function far(a) { return a < 1 }\nfunction near(a) { return a < 2 "
                      "}\nrun(`(${far})()`, (near) => `${near}`)",
                      "lt_to_le");
  CHECK_FALSE(parsed.candidates.at(0).can_switch());
  CHECK(parsed.candidates.at(1).can_switch());
}

TEST_CASE("a variable that only has a function's name does not send it as text") {
  if (!testing::have({"node"})) return;
  const Parsed parsed("a.js",
                      "function size(a) { if (a) return }\nfunction f() { const size = 1; return `${size}` }",
                      "negate");
  CHECK(parsed.candidates.at(0).can_switch());
}

TEST_CASE("a file that does not parse is named") {
  if (!testing::have({"node", "python3"})) return;
  const std::string file = GENERATE("bad.js", "bad.ts", "bad.py");
  CHECK_THROWS_WITH(replacements(file, "\nif (", "all"), Has(file + " does not parse") && Has("2"));
}
