#include "mutator/languages/c/schemata.hpp"

#include "mutator/generate/switch_table.hpp"
#include "mutator/languages/c/tests/snippet.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::scan;

TEST_CASE("a written edit is probed at the statements that it changes") {
  const std::string text = R"(int limit = 1;
constexpr int folded(int a) { return a + 7; }
int f(int a) {
  if (a > 1) return 2;
  if (a > 2) {
    // why
    a = 3;
#if 0
    a = 4;
#endif
  } else if (a > 5) a = 6;
  switch (a) { case 8: a = 9; }
  auto l = [] { return 10; };
  return a;
})";
  const Snippet code(text);
  const auto probed = [&](const std::string& find, const std::string& replace) {
    Words statements;
    for (const Insertion& insertion :
         reach_insertions(code.syntax, {text.find(find), find.size(), replace}, 0))
      statements.emplace_back(code.syntax.text(insertion.range).substr(0, 10));
    return statements;
  };
  CHECK(probed("  if (a > 1) return 2;", "") == Words{"if (a > 1)"});
  CHECK(probed("if (a > 1) return 2;", "if (a > 1) return 0;") == Words{"return 2;"});
  CHECK(probed("a > 1", "a > 0") == Words{"if (a > 1)"});
  CHECK(probed("a > 5", "a > 0") == Words{"if (a > 5)"});
  CHECK(probed("// why\n    a = 3;", "") == Words{"a = 3;"});
  CHECK(probed("a = 3;", "f(0); a = 3;") == Words{"a = 3;"});
  CHECK(probed("a = 9", "a = 0") == Words{"a = 9;"});
  CHECK(probed("return 10", "return 0") == Words{"return 10;"});
  for (const char* unprobed : {"limit = 1", "a + 7", "a = 4", "why"}) CHECK(probed(unprobed, "0").empty());
}

TEST_CASE("a failed build is blamed on as few mutants as its output allows") {
  const auto a = std::make_shared<const Source>(Source{"src/a.c", "1\n2\n3\n"});
  const auto b = std::make_shared<const Source>(Source{"src/b.c", "1\n"});
  const std::vector<Insertion> insertions{{a, {0, 1}, 0}, {a, {2, 5}, 1}, {b, {0, 1}, 2}};
  using Slots = std::set<size_t>;
  CHECK(slots_to_blame(insertions, "../src/a.c:1:1: warning: x\n../src/a.c:3:1: error: y") == Slots{1});
  CHECK(slots_to_blame(insertions, "t.c:9:1: error: x\n/p/src/a.c:1:5: note: because") == Slots{0});
  CHECK(slots_to_blame(insertions, "a.c:70:1: error: x") == Slots{0, 1});
  CHECK(slots_to_blame(insertions, "ld: undefined reference").empty());
}

TEST_CASE("a table of another kind or size is not read") {
  CHECK(read_probing_table(probing_table(3), 3));
  CHECK(read_mutant_table(mutant_table(0, 5)));
  CHECK_FALSE(read_probing_table(probing_table(2), 3));
  CHECK_FALSE(read_probing_table("", 0));
  CHECK_FALSE(read_mutant_table(idle_table()));
}

TEST_CASE("hooks do not cover a change that runs on past their statements") {
  const std::string text = "int f(int n) { do { if (n) return 1; } while (n < 3); return 0; }";
  const Snippet code(text);
  const auto covered = [&](const std::string& find, const std::string& replace) {
    const Splice splice{text.find(find), find.size(), replace};
    return insertions_cover(code.syntax, splice, reach_insertions(code.syntax, splice, 0));
  };
  CHECK(covered("1; } while (n < 3)", "2; } while (n < 3)"));
  CHECK_FALSE(covered("1; } while (n < 3)", "2; } while (n < 9)"));
}
