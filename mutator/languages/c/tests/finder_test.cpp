#include <set>

#include "mutator/generate/mutations.hpp"
#include "mutator/languages/c/tests/snippet.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::scan;

namespace {

Snippet in_function(const std::string& body, const std::string& above = "") {
  return Snippet(above + "\nint g(); void h();\nint f(int a, int b, unsigned u, int* p) {\n" + body +
                 "\nreturn 0; }\n");
}

std::set<std::string> ids_of(const std::string& code) {
  Snippet snippet(code);
  std::set<std::string> ids;
  for (const Mutation& mutation :
       to_mutations(snippet.find("guards").candidates, snippet.sources, Activation::Switch))
    ids.insert(mutation.id);
  return ids;
}

}  // namespace

TEST_CASE("a guard gets each guard operator") {
  CHECK(in_function("if (p && a < 3) return 1;").replacements("guards") ==
        Words{"(p && a < 3) && false", "(p && a < 3) || true", "!(p && a < 3)", "((p) || true)",
              "((a < 3) || true)", "a <= 3"});
  CHECK(Snippet("int f(int a, int b) { if (a || b) return 1; return 0; }", "a.c", "-std=c89")
            .replacements("never_fire,drop_operand") == Words{"(a || b) && 0", "((a) && 0)", "((b) && 0)"});
}

TEST_CASE("a guard is a condition that protects a way out") {
  const Snippet code = in_function(R"(
    for (; u < 9; ++u) { if (a == 1) break; if (a == 2) { h(); continue; } }
    if (a == 3) throw 1;
    if (a == 4) goto out;
    if (a == 5) h(); else return 1;
    if (a == 6) BAIL;
    if (a == 7) [[unlikely]] return 1;
    if (a == 8) h();
    out:;)",
                                   "#define BAIL do { return 2; } while (0)");
  CHECK(code.replacements("never_fire") == Words{"(a == 1) && false", "(a == 2) && false",
                                                 "(a == 3) && false", "(a == 4) && false", "(a == 5) || true",
                                                 "(a == 6) && false", "(a == 7) && false"});
  CHECK(code.replacements("conditions").size() == 9 * 3);
}

TEST_CASE("the condition is told from an init statement and a variable") {
  CHECK(in_function("if (int n = g(); n) return 1; if (a = g(); b) return 2; if (int* q = p) return *q;"
                    "auto l = [](int x) { if (x) return 1; return 0; };")
            .replacements("negate") == Words{"!(n)", "!(b)", "int* q = p; !q", "!(x)"});
  CHECK(Snippet("int f(int* p) { if (int* q = p) return *q; return 0; }", "a.cpp", "-std=c++11")
            .reasons("guards") == Words{"declares a variable where no second condition fits"});
}

TEST_CASE("a macro is kept whole") {
  const std::string macros =
      "#define MAX 10\n#define ID(x) x\n#define NEED(c) if (!(c)) return 1\n#define OR_B 3 || b\n";
  CHECK(in_function("if (a > MAX) return 1; if (ID(a) > ID(ID(b))) return 2;", macros)
            .replacements("boundary") == Words{"a >= MAX", "ID(a) >= ID(ID(b))"});
  CHECK(in_function("if (ID(a > 1)) return 1;", macros).reasons("guards") ==
        Words{"an operator inside a macro"});
  CHECK(in_function("if (a > OR_B) return 1;", macros).replacements("negate,drop_operand,boundary") ==
        Words{"!(a > OR_B)"});
}

TEST_CASE("what is not mutated has a reason") {
  const auto reason = [](const std::string& body, const std::string& operators) {
    const Snippet code = in_function(body, "struct S { bool operator<(S) const; }; void log_debug(int);");
    CHECK(code.replacements(operators).empty());
    return code.reasons(operators).at(0);
  };
  CHECK(reason("if constexpr (sizeof(a) > 2) return 1;", "guards") == "decided at compile time");
  CHECK(reason("const int n = 2; int v[n + 1]; while (true) {}", "all") == "decided at compile time");
  CHECK(reason("if (a\n#if 1\n&& b\n#endif\n&& u) return 1;", "guards") ==
        "split by a preprocessor directive");
  CHECK(reason("if (a > 1) { log_debug(a + 1); }", "all") == "only logs");
  CHECK(reason("#if 0\nif (a) return 1;\n#endif", "guards") == "left out by the preprocessor");
  CHECK(reason("decltype(a + b) c = 0;", "all") == "decided at compile time");
  CHECK(reason("if (u > 0) return 1;", "boundary") == "same as another mutant");
  CHECK(reason("if (S() < S()) return 1;", "boundary") == "overloaded operator");
  CHECK(reason("a = p - p;", "all") == "the operands' types may not allow the swap");
}

TEST_CASE("negating a comparison is one mutant") {
  CHECK(in_function("if (a == b) return 1;").replacements("negate,cxx_comparison") == Words{"!(a == b)"});
  CHECK(in_function("if (a == b) return 1;").replacements("cxx_comparison") == Words{"a != b"});
}

TEST_CASE("Mull's operators go by its names") {
  CHECK(choose_operators("cxx_default").size() == 18);
  CHECK(in_function("a = a+-b; a = b**p; b %= a % 2; ++a; b++; a = !b; h();")
            .replacements("cxx_default,cxx_remove_negation,cxx_remove_void_call") ==
        Words{"a- -b", " +b", "b/ *p", "a / 2", "--a", "b--", "!!b", "true ? void() : h()"});
  CHECK_THROWS_WITH(choose_operators("guards,negat"), Has("the nearest is \"negate\""));
}

TEST_CASE("a boundary is compared again only where that has no effect") {
  const auto found = in_function(
                         "volatile int v = 0; if (10 < *p) return 1; if (g() < 1) return 2;"
                         "if (a++ < 1) return 3; if (v < 1) return 4;")
                         .find("boundary")
                         .candidates;
  REQUIRE(found.size() == 4);
  CHECK(found[0].missing_input == "`*p` was never exactly 10");
  for (const Candidate& candidate : found)
    CHECK(candidate.differs_when.empty() == (&candidate != found.data()));
}

TEST_CASE("a constexpr function cannot be switched, and a defaulted one has no code") {
  const auto found = Snippet(
                         "#define CX constexpr\nCX int f(int a) { if (a) return 1; return 0; }\n"
                         "struct S { int a, b; bool operator==(const S&) const = default; };\n"
                         "bool same = S() == S();")
                         .find("all")
                         .candidates;
  REQUIRE(found.size() == 3);
  CHECK_FALSE(found[0].can_switch());
}

TEST_CASE("comments suppress mutants") {
  const Snippet code = in_function(R"(if (a == 1) return 1;  // reproof-ignore
    // mull-ignore-next
    if (a == 2) return 1;
    if (a == 3) return *"// reproof-ignore";
    /* mull-off */
    if (a == 4) return 1;
    // mull-on
    if (a == 5) return 1;  // not a reproof-ignore
    if (a == 6) return 1;  // mull-ignore: cxx_lt_to_le
    if (a == 7) return 1;  // reproof-ignore: cxx_lt_to_le, negate)");
  std::string ignored;
  for (const Candidate& candidate : code.find("negate").candidates) {
    if (candidate.ignored) ignored += candidate.flat_original.back();
  }
  CHECK(ignored == "1247");
}

TEST_CASE("each anchor resolves to its own place, whatever the line ends") {
  const std::string twin = "  if (a >\r\n      1) return 1;\r\n  /* é */ if (a) return 2;\r\n";
  Snippet code("\xEF\xBB\xBFint f(int a) {\r\n" + twin + twin + twin + "  return 0; }");
  const auto mutations = to_mutations(code.find("guards").candidates, code.sources, Activation::Switch);
  REQUIRE(mutations.size() == 21);
  for (const Mutation& mutation : mutations) {
    const Candidate& found = *mutation.expression;
    std::string expected = found.source->bytes;
    expected.replace(found.range.begin, found.range.end - found.range.begin, found.replacement);
    CHECK(mutated_bytes(std::get<Mutant>(resolve(mutation, code.sources)).changes.at(0)) == expected);
  }
}

TEST_CASE("ids are unique, and outlive moves and reformatting") {
  const std::string f = "int f(int a) { if (a) return 1; if (a) return 2; return 0; }\n";
  const std::string g = "int g(int a) { if (a) return 1; return 0; }\n";
  CHECK(ids_of(f + g).size() == 9);
  CHECK(ids_of(f + g) == ids_of("\nint g(int a) {\n  if (/* why */ a)\n    return 1;\n  return 0;\n}\n" + f));
}

TEST_CASE("a sample follows its seed") {
  const auto draw = [](long long seed) {
    std::vector<Mutation> mutations(50);
    for (size_t i = 0; i < mutations.size(); ++i) mutations[i].id = std::to_string(i);
    sample(mutations, 5, seed);
    Words ids;
    for (const Mutation& mutation : mutations) ids.push_back(mutation.id);
    return ids;
  };
  CHECK(draw(1).size() == 5);
  CHECK(draw(1) == draw(1));
  CHECK(draw(1) != draw(2));
}

TEST_CASE("a file that does not parse gives the diagnostic") {
  CHECK_THROWS_WITH(Snippet("int f() { return absent; }"), Has("a.cpp:1:18") && Has("absent"));
}

TEST_CASE("a type's own operators are not called") {
  const std::string types = "enum class E { a }; E e; struct V { explicit operator bool() const; } v;";
  CHECK(in_function("if (e > E::a) return 1;", types).find("boundary").candidates.at(0).differs_when.empty());
  CHECK(in_function("if (v) return 1; if (V w = v) return 2;", types).replacements("negate") ==
        Words{"!((v) ? true : false)", "V w = v; !(w ? true : false)"});
}

TEST_CASE("what a file compiles by including itself is not counted as left out") {
  const Snippet twice(
      "#ifndef AGAIN\n#define AGAIN\n#include \"a.cpp\"\n#else\n"
      "int f(int a) { if (a) return 1; return 0; }\n#endif\n");
  CHECK(twice.replacements("negate") == Words{"!(a)"});
  CHECK(twice.reasons("negate").empty());
}
