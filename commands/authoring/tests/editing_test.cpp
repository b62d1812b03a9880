#include "commands/authoring/anchor.hpp"
#include "commands/authoring/fixture_text.hpp"
#include "commands/authoring/token_guards.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"

using namespace reproof;
using namespace reproof::authoring;

namespace {

NewCell cell_at(const std::string& place, const std::string& text, Breakage breakage = Breakage::Remove) {
  const Location location = parse_location(place);
  SourceText source(std::make_shared<const Source>(Source{location.file, text}));
  return break_guard(source, guard_at("/", source, location), breakage);
}

std::string broken(const std::string& place, const std::string& text, Breakage breakage = Breakage::Remove) {
  const Edit edit = cell_at(place, text, breakage).edit;
  return replace_all(text, edit.find, edit.replace);
}

std::string negated(const std::string& place, const std::string& text) {
  return broken(place, text, Breakage::Negate);
}

const NewCell fresh{"n", {"f", "\"a\"\n", "b"}, "r"};

}  // namespace

TEST_CASE("guards of the C family and JavaScript") {
  CHECK(broken("a.c:1", "if (n > 10) return 0;") == "if ((n > 10) && 0) return 0;");
  CHECK(negated("a.c:2", "} else if (a || // )\n  b == ')') {") == "} else if (!(a || // )\n  b == ')')) {");
  CHECK(broken("a.cpp:1", "if constexpr (N > 1'000) f('x');") ==
        "if constexpr ((N > 1'000) && false) f('x');");
  CHECK(negated("a.cpp:1", "if (auto i = f(); i != end) g();") == "if (auto i = f(); !(i != end)) g();");
  CHECK(broken("a.cpp:1", "if (const T* p = f()) g(p);") == "if (const T* p = f(); p && false) g(p);");
  CHECK(negated("a.cpp:1", "if (a <= b) g();") == "if (!(a <= b)) g();");
  CHECK(negated("a.cpp:1", R"x(if (s == R"-(")-") g();)x") == R"x(if (!(s == R"-(")-")) g();)x");
  CHECK(negated("a.c:1:12", "if (a) f(); if (b) g();") == "if (a) f(); if (!(b)) g();");
  CHECK(broken("a.ts:1", "if (/[)/]'/.test(`)`) ?? a / 2) f();") ==
        "if ((/[)/]'/.test(`)`) ?? a / 2) && false) f();");
}

TEST_CASE("guards of C need no headers, and lie in macros and in branches that are not built") {
  const std::string head = "#include <absent.h>\n/*\nif (x) y;\n*/\n";
  CHECK(negated("a.c:5", head + "T f(U u) { if (u->n /* ) */ > M('\\'')) g(); }") ==
        head + "T f(U u) { if (!(u->n /* ) */ > M('\\''))) g(); }");
  CHECK_THROWS_WITH(broken("a.c:3", head), Has("no guard"));
  CHECK(negated("a.h:2", "#if 0\n#define M(a) if (a) g()\n#endif") ==
        "#if 0\n#define M(a) if (!(a)) g()\n#endif");
  CHECK(negated("a.cpp:1", "if (p->n = f()) g();") == "if (!(p->n = f())) g();");
}

TEST_CASE("guards of Java and C#, which have no parser") {
  CHECK(broken("A.java:2", "}else if(s.equals(\")\") || // it's )\n  c == ')') {") ==
        "}else if((s.equals(\")\") || // it's )\n  c == ')') && false) {");
  CHECK(negated("A.cs:1", "if (o is string s && (n = f(s)) > 1) G();") ==
        "if (!(o is string s && (n = f(s)) > 1)) G();");
  CHECK(negated("A.java:1", R"(if (c == '\'' || c == '\\') g();)") ==
        R"(if (!(c == '\'' || c == '\\')) g();)");
  CHECK_THROWS_WITH(broken("A.java:1", "f(\"if (b)\"); // if (c)"), Has("no guard"));
  CHECK_THROWS_WITH(broken("A.java:2", "/**\n * if (old) return;\n */"), Has("no guard"));
  CHECK_THROWS_WITH(broken("A.java:2", "s = \"\"\"\nif (old) return;\n\"\"\";"), Has("no guard"));
  CHECK(negated("A.java:2", "/* it's\n*/ if (a/* ) */ > \"/*\") g();") ==
        "/* it's\n*/ if (!(a/* ) */ > \"/*\")) g();");
}

TEST_CASE("guards of Python") {
  CHECK(broken("a.py:3", "if c: f()\nelif (a[1:] or\n  b == ':'):  # c\n  g()") ==
        "if c: f()\nelif ((a[1:] or\n  b == ':') and False):  # c\n  g()");
  CHECK(negated("a.py:1", "if m := f() \\\n and b: pass") == "if not (m := f() \\\n and b): pass");
  CHECK(negated("a.py:1", "if(a): pass") == "if(not (a)): pass");
}

TEST_CASE("guards of Go") {
  if (!testing::have_go()) return;
  const std::string head = "package a; func f() {\n";
  CHECK(broken("a.go:2", head + "if err := f(`{`); err != nil {\n}}") ==
        head + "if err := f(`{`); (err != nil) && false {\n}}");
  CHECK(negated("a.go:2", head + "if v := []int{1}; v[0] > n &&\n ok {\n} else {\n}}") ==
        head + "if v := []int{1}; !(v[0] > n &&\n ok) {\n} else {\n}}");
  CHECK(cell_at("a.go:2", head + "\tif n > 10 {\n}}\n").edit.find == "if n > 10 {");
  CHECK_THROWS_WITH(broken("a.go:1", "if a {}"), Has("a.go does not parse"));
}

TEST_CASE("guards of Rust") {
  CHECK(negated("a.rs:1", "fn f<'a>(c: &'a char) { if *c == '{' { g() } }") ==
        "fn f<'a>(c: &'a char) { if !(*c == '{') { g() } }");
  CHECK(broken("a.rs:1", "fn f() { match n { n if n > 1 => {} } }") ==
        "fn f() { match n { n if (n > 1) && false => {} } }");
  CHECK(broken("a.rs:1", "fn f() { if let E { a } = f() { return a; } }") ==
        "fn f() { if false { if let E { a } = f() { return a; } } }");
  CHECK_THROWS_WITH(negated("a.rs:1", "fn f() { if let Some(a) = b { c } }"),
                    Has("cannot be negated") && Has("--replace"));
  CHECK(negated("a.rs:2", "m! {\n fn f() { if a > g(1) { b } }\n}") ==
        "m! {\n fn f() { if !(a > g(1)) { b } }\n}");
  CHECK(cell_at("a.rs:1", "fn f() { if n > 10\n{ f() } }").edit.find == "if n > 10\n{");
  CHECK(cell_at("a.rs:1", "fn f() { match n { n if n > 1 => {} } }").edit.find == "if n > 1 =>");
}

TEST_CASE("guards of a shell") {
  CHECK(broken("a.sh:1", "if [ $# = 0 ] || b; then exit; fi") ==
        "if [ $# = 0 ] || b && false; then exit; fi");
  CHECK(negated("a.sh:2", "elif a &&\n  b\nthen") == "elif ! { a &&\n  b; }\nthen");
  CHECK(broken("a.sh:2", "f() {\n  [[ a && b ]] || { c && d; }\n}") ==
        "f() {\n  [[ a && b ]] || true || { c && d; }\n}");
  CHECK(negated("tool:5", "#!/bin/sh\ncat <<X\nit's\nX\n[ a = '||' ] &&\n exit") ==
        "#!/bin/sh\ncat <<X\nit's\nX\n[ a = '||' ] ||\n exit");
  for (const std::string opener : {"<<X", "<<-'X'", "<< X"})
    CHECK_THROWS_WITH(broken("a.sh:2", "cat " + opener + "\na && b\nX\n"), Has("no guard"));
  CHECK(negated("a.sh:2", "n=$((1<<2))\na && b\n") == "n=$((1<<2))\na || b\n");
}

TEST_CASE("what is no guard is refused, with the way out") {
  CHECK_THROWS_WITH(broken("a.c:2", "if (a)\n  f(\"if (b)\"); // if (c)\n"), Has("the nearest is a.c:1"));
  CHECK_THROWS_WITH(broken("a.c:1", "#if (A)\n"), Has("no guard"));
  CHECK_THROWS_WITH(broken("a.c:1", "if (a"), Has("no guard"));
  CHECK_THROWS_WITH(broken("a.py:2", "'''\nif a:\n'''"), Has("no guard"));
  CHECK_THROWS_WITH(broken("a.yaml:1", "if: a"), Has("--replace"));
  CHECK_THROWS_WITH(broken("a.c:3", "a\nb\n"), Has("only 2 lines"));
  CHECK_THROWS_WITH(broken("a.c:1", "if (a == '\xE9') f();"), Has("not UTF-8"));
  CHECK_THROWS_WITH(parse_location(GENERATE("a.c", "a.c:0", "a.c:x", ":3", "")), Has("FILE:LINE"));
}

TEST_CASE("any prefix of a source is searched safely, and rewrites lie in the text") {
  const std::string text = "&& if let a = R\"x(\nif (b; /[/ `'\\\n<<E { r#\" elif c: then || \"\"\" }) => /*";
  for (size_t begin = 0; begin < text.size(); begin += 3) {
    for (size_t size = 0; begin + size <= text.size(); ++size) {
      const std::string part = text.substr(begin, size);
      for (const auto& guards :
           {shell_guards(part), parenthesised_guards(part, words_of_code(part), SourceLanguage::Cpp)}) {
        for (const Guard& guard : guards) {
          for (const auto& rewrite : {guard.removed, guard.negated})
            REQUIRE((!rewrite || (guard.begin <= rewrite->begin && rewrite->begin <= rewrite->end &&
                                  rewrite->end <= size)));
        }
      }
    }
  }
}

TEST_CASE("an anchor grows only until it is unique") {
  const std::string text =
      "f() {\r\n  if (a) return 1;\r\n  if (a) return 2;\r\n}\r\ng() {\r\n  if (a) return 1;\r\n  if (b) "
      "x;\r\n";
  CHECK(cell_at("a.c:7", text).edit.find == "if (b)");
  CHECK(cell_at("a.c:3", text).edit.find == "if (a) return 2;");
  CHECK(cell_at("a.c:6", text).edit.find == "g() {\n  if (a)");
  CHECK(cell_at("a.c:6", text).name == "without if (a)");
}

TEST_CASE("an anchor does not outlive a change at either end of its guard") {
  CHECK(cell_at("a.py:2", "def f():\n  if n > 10:\n    g()").edit.find == " if n > 10:");
  CHECK(cell_at("a.py:2", "f()\nif n > 10 :\n  g()").edit.find == "\nif n > 10 :");
  CHECK(cell_at("a.py:1", "if n > 10:\n  g()").name == "without if n > 10");
  CHECK(cell_at("a.py:3", "if a:\n  f()\nelif n > 10:\n  g()").edit.find == "elif n > 10:");
  CHECK(cell_at("a.sh:1", " if test $n = 1; then f; fi").edit.find == " if test $n = 1; then");
  CHECK(cell_at("a.sh:1", " is_set && exit").edit.find == " is_set &&");
  CHECK(cell_at("a.py:4", "a()\nif n: b()\nc()\nif n: b()\n").edit.find == "c()\nif n:");
}

TEST_CASE("a replaced line is anchored at both of its ends") {
  const auto edit = [](const std::string& text, size_t line) {
    SourceText source(std::make_shared<const Source>(Source{"a.txt", text}));
    const Edit made = replace_line(source, {"a.txt", line}, "new").edit;
    return made.find + "|" + made.replace;
  };
  CHECK(edit("  limit = 10\n", 1) == " limit = 10\n| new\n");
  CHECK(edit("limit = 10", 1) == "limit = 10|new");
  CHECK(edit("  *p = 10;\n", 1) == "*p = 10;|new");
  CHECK(edit("a\n  n = 1\nb\n  n = 1\n", 4) == "b\n  n = 1\n|b\n  new\n");
}

TEST_CASE("a new cell is laid out like the last, and no other byte changes") {
  CHECK(with_cell("{\"why\":1.50,\"mutations\":[{\"expectRed\":\"\\u0041\",\"file\":\"x\"}] }", "f", fresh) ==
        R"({"why":1.50,"mutations":[{"expectRed":"\u0041","file":"x"},)"
        R"({"name":"n","expectRed":"r","find":"\"a\"\n","replace":"b","file":"f"}] })");
  const std::string cell =
      "\r\n\t{ \"name\": \"n\", \"file\": \"f\",\r\n\t  \"find\": \"\\\"a\\\"\\n\", \"replace\": "
      "\"b\",\r\n\t  \"expectRed\": \"r\" }";
  const std::string head = "\xEF\xBB\xBF{\"mutations\": [";
  CHECK(with_cell(head + cell + "\r\n]}\r\n", "f", fresh) == head + cell + "," + cell + "\r\n]}\r\n");
  CHECK(with_cell("{\n\t\"mutations\": [ ]\n}", "f", fresh) ==
        "{\n\t\"mutations\": [\n\t\t{\n\t\t\t\"name\": \"n\",\n\t\t\t\"file\": \"f\",\n\t\t\t\"find\": "
        "\"\\\"a\\\"\\n\",\n"
        "\t\t\t\"replace\": \"b\",\n\t\t\t\"expectRed\": \"r\"\n\t\t}\n\t]\n}");
  CHECK_THROWS_WITH(with_cell("[]", "f", fresh), Has("needs \"mutations\""));
}
