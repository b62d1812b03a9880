#include "mutator/generate/guard_purpose.hpp"
#include "mutator/languages/c/tests/snippet.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::scan;

namespace {

Snippet c_function(const std::string& above, const std::string& body) {
  return Snippet("#include <assert.h>\n#include <stdlib.h>\n" + above +
                     "\nint g(const char*, ...);\nint f(int a, int b, int* p) {\n" + body + "\nreturn 0; }\n",
                 "a.c", "-std=gnu11");
}

}  // namespace

TEST_CASE("a branch that does not return makes a guard") {
  const Snippet code = c_function(R"(_Noreturn void marked(void);
    void takes(__attribute__((noreturn)) void (*)(void));
    static void die(int n) { exit(n); }
    static void may_die(int n) { while (n) return; exit(1); })",
                                  R"(if (a == 1) abort();
    if (a == 2) { g(""); exit(1); }
    if (a == 3) marked();
    if (a == 4) die(1);
    if (a == 5) g(""), __builtin_trap();
    if (a == 6) may_die(b);
    if (a == 7) takes(abort);
    if (a == 8) __builtin_unreachable();)");
  CHECK(code.replacements("negate") ==
        Words{"!(a == 1)", "!(a == 2)", "!(a == 3)", "!(a == 4)", "!(a == 5)"});
  CHECK(Snippet("[[noreturn]] void no(); void no(); inline void raise() { throw 1; }\n"
                "void f(int a) { if (a == 1) no(); if (a == 2) raise(); }")
            .replacements("negate") == Words{"!(a == 1)", "!(a == 2)"});
}

TEST_CASE("a call that does not return is known in templates, macros, casts and choices") {
  const Snippet code(R"(#include <cstdlib>
    #define ENSURE(c) ((c) ? (void)0 : abort())
    #define ENDS [[noreturn]]
    template <class E> ENDS void raise(const char*);
    template <class E> void fail() { throw E(); }
    static void die() { do { abort(); } while (0); }
    static void may_die(int n) { do { if (n) break; abort(); } while (0); }
    static void either(int n) { if (n) throw 1; else throw 2; }
    template <class T> struct B {
      [[noreturn]] void bad();
      void f(T a, int n) { if (n == 1) bad(); if (n == 2) std::exit(a); if (n == 3) raise<T>(""); if (n == 4) a(); }
    };
    int g(int a) {
      if (a == 5) raise<int>("");
      if (a == 6) die();
      if (a == 7) may_die(a);
      if (a == 8) either(a);
      if (a == 9) (void)abort();
      if (a == 10) fail<int>();
      a = a == 11 ? throw 1 : a == 12 ? 1 : 2;
      ENSURE(a != 13);
      return 0;
    })");
  Words guards = code.replacements("guards");
  std::erase_if(guards, [](const std::string& text) { return !text.starts_with('!') || text == "!(n)"; });
  CHECK(guards == Words{"!(n == 1)", "!(n == 2)", "!(n == 3)", "!(a == 5)", "!(a == 6)", "!(a == 8)",
                        "!(a == 9)", "!(a == 10)", "!(a == 11)", "!(a != 13)"});
}

TEST_CASE("an assertion is no guard") {
  const Snippet code =
      c_function("#define MY_ASSERT(c) do { if (!(c)) abort(); } while (0)\n#define SURE(c) assert(c)",
                 "assert(a > 1); MY_ASSERT(a > 2); SURE(a > 3); if (b) assert(0);");
  CHECK(code.replacements("guards").empty());
  CHECK(code.reasons("guards").empty());
}

TEST_CASE("a condition in a hint gets all its mutants") {
  const std::string hint =
      GENERATE("UNLIKELY(x) __builtin_expect(!!(x), 0)", "UNLIKELY(x) (x)",
               "UNLIKELY(x) (__builtin_expect(0 || (x), 0))",
               "UNLIKELY(x) __builtin_expect_with_probability(!!(x), 0, 0.9)",
               "EXPECT(x, v) __builtin_expect((x) != 0, v)\n#define UNLIKELY(...) EXPECT((__VA_ARGS__), 0)");
  const Snippet code = c_function("#define MAX 10\n#define ID(x) x\n#define " + hint,
                                  "if (UNLIKELY(a > MAX || ID(b) < ID(a))) return 1;");
  CHECK(code.replacements("negate,drop_operand,boundary") ==
        Words{"!(UNLIKELY(a > MAX || ID(b) < ID(a)))", "((a > MAX) && 0)", "((ID(b) < ID(a)) && 0)",
              "a >= MAX", "ID(b) <= ID(a)"});
  CHECK(c_function("", "if (__builtin_expect(a || b, 0)) return 1;").replacements("drop_operand") ==
        Words{"((a) && 0)", "((b) && 0)"});
}

TEST_CASE("a guard that is a macro's argument is mutated there") {
  const Snippet code = c_function(
      "#ifdef LAX\n#define NEED(c)\n#else\n#define NEED(c) \\\ndo { if (!(c)) return -1; \\\n} while "
      "(0)\n#endif",
      "NEED(a <= 10);");
  CHECK(code.replacements("guards") == Words{"(a <= 10) || 1", "(a <= 10) && 0", "!(a <= 10)", "a < 10"});
  CHECK(code.syntax.text(code.find("negate").candidates.at(0).range) == "a <= 10");
  CHECK(code.reasons("guards").empty());
}

TEST_CASE("any other guard of a macro is mutated in its expansion") {
  const auto mutant = [](const std::string& macros, const std::string& call) {
    return c_function(macros, call + ";").replacements("boundary");
  };
  CHECK(mutant("#define CAP(n) if ((n) > 9) return 1", "CAP(a +\n1)") ==
        Words{"if ((a + 1) >= 9) return 1\n"});
  // The message must not change with the mutant.
  CHECK(mutant("#define NEED(c) if (!(c)) return g(#c)", "NEED(g(\"\\n\") > 1)") ==
        Words{R"x(if (!(g("\n") >= 1)) return g("g(\"\\n\") > 1"))x"});
  CHECK(mutant("#define INNER(x, ...) if (x##_n > -1) return g(\"\", ##__VA_ARGS__)\n#define OUTER(x) "
               "INNER(x); INNER(x, 1, 2)\nint k_n;",
               "OUTER(k)") == Words{R"(if (k_n >= -1) return g(""); if (k_n > -1) return g("",1, 2))",
                                    R"(if (k_n > -1) return g(""); if (k_n >= -1) return g("",1, 2))"});
  CHECK(mutant("#define SUB(n) if (a -n > 1) return 1", "SUB(-b)") == Words{"if (a - -b >= 1) return 1"});
}

TEST_CASE("a macro is left alone where writing it out might change its meaning") {
  const auto reasons = [](const std::string& macros) {
    const Snippet code = c_function("#define TEN 10\n" + macros, "CAP(TEN);");
    CHECK(code.replacements("guards").empty());
    return code.reasons("guards");
  };
  CHECK(reasons("#ifdef BIG\n#define CAP(n)\n#else\n#define CAP(n) if (a > n) return 1\n#endif") ==
        Words{"inside a macro that has several definitions"});
  CHECK(reasons("#define TEXT(x) #x\n#define CAP(n) if (a > n) return g(TEXT(n))") ==
        Words{"inside a macro"});
  CHECK(reasons("int CAP(int);\n#define CAP(n) if (a > n) return CAP(n)") == Words{"inside a macro"});
}

TEST_CASE("allocation checks and fast paths are told from other guards") {
  const Snippet code = c_function("#define GROW(p) (p = realloc(p, 9))", R"(p = (int*)malloc(4);
    if (!p) return -1;
    if (!GROW(p)) return -1;
    if (a == 0) return b;
    p = &a;
    if (p == NULL) return -1;
    if (b == 0) return -1;
    if (a == b) { *p = 0; return 1; }
    if (b == a) { g("error"); return 1; })");
  std::string purposes;
  for (const Candidate& condition : code.find("negate").candidates)
    purposes += checks_an_allocation(condition) ? 'a' : is_fast_path(condition) ? 'f' : '-';
  CHECK(purposes == "aaf--f-");
}
