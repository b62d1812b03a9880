#include <random>

#include "mutator/limits.hpp"
#include "support/text.hpp"
#include "testing/anchored_project.hpp"

using namespace reproof;
using namespace reproof::mutator_tests;
using namespace std::string_literals;
using Kind = MutantProblem::Kind;

namespace {

ScratchProject holding(const std::string& bytes) {
  ScratchProject project;
  project.write("a", bytes);
  return project;
}

std::string mutated(const std::string& bytes, const std::string& find, const std::string& replace,
                    bool all = false) {
  return mutated_bytes(holding(bytes).mutant({{"a", find, replace, all}}).changes.at(0));
}

std::string refusal(const std::string& bytes, const std::string& find) {
  const MutantProblem problem = holding(bytes).problem({{"a", find, "other"}});
  CHECK(problem.kind == Kind::Anchor);
  return problem.message;
}

std::string random_text(std::mt19937& random, size_t least, size_t most) {
  std::string text(least + random() % (most - least + 1), ' ');
  for (char& c : text) c = "ab \n"[random() % 4];
  return text;
}

}  // namespace

TEST_CASE("an edit is literal, and all other bytes stay") {
  CHECK(mutated("a.*b", ".*", "$1\\0$&") == "a$1\\0$&b");
  CHECK(mutated("\uFEFFif (x) y;", "if (x) ", "") == "\uFEFFy;");
  CHECK(mutated("caf\xE9\0 x\r\xFF"s, "x", "yy") == "caf\xE9\0 yy\r\xFF"s);
  CHECK(mutated("all", "all", "").empty());
}

TEST_CASE("anchors match across line ends, and the replacement takes the file's") {
  CHECK(mutated("a\r\nb\r\nc\r\n", "a\nb", "x\ny\nz") == "x\r\ny\r\nz\r\nc\r\n");
  CHECK(mutated("a\nb\nc\n", "a\r\nb", "x\r\ny") == "x\ny\nc\n");
  CHECK(mutated("a\r\nb\r\n", "\nb", "") == "a\r\n");
  CHECK(mutated("a\r\nb\r\n", "a\n", "") == "b\r\n");
  CHECK(mutated("a\r\nb", "b", "b\nc") == "a\r\nb\r\nc");
}

TEST_CASE("in a mixed file each line keeps its own end") {
  CHECK(mutated("a\r\nb\nc\r\nd\n", "a\nb\nc\nd\n", "a\nx\ny\nc\nd\n") == "a\r\nx\ny\nc\r\nd\n");
  CHECK(mutated("a\r\nb\nc\r\nd\n", "a\nb\nc\nd\n", "a\nc\nd\n") == "a\r\nc\r\nd\n");
  CHECK(mutated("x\r\nx\n", "x", "y\nz", true) == "y\r\nz\r\ny\nz\n");
  CHECK_THAT(refusal("a\r\nb\na\nb\n", "a\nb"), Has("lines 1, 3"));
}

TEST_CASE("an ambiguous anchor lists every line") {
  CHECK_THAT(refusal("x\n\nx x\nx", "x"),
             Has("occurs 4 times in a, on lines 1, 3, 4;") && Has("allowMultiple"));
  CHECK_THAT(refusal("aaa", "aa"), Has("occurs 2 times in a, on line 1;"));
  CHECK_THAT(refusal(std::string(5000, '\n'), "\n"), Has("at least 200 times"));
  CHECK(mutated("aaaaa", "aa", "b", true) == "bba");
  CHECK(mutated("a a", "a", "aa", true) == "aa aa");
}

TEST_CASE("a dead anchor points at the nearest line") {
  const std::string source = "int admit(int n) {\r\n  if (n > 10) return 0;\r\n\treturn 1;\r\n}\r\n";
  CHECK_THAT(refusal(source, "n > 11"),
             Has(R"(line 2, "if (n > 10) return 0;", where the anchor has "n > 11")"));
  CHECK_THAT(refusal(source, "int admit(int n) {\n  if (n >= 10) return 0;"), Has("line 2,"));
  CHECK_THAT(refusal(source, "return 0;\n  return 1;"),
             Has(R"(line 3, "\treturn 1;", where the anchor has "  return 1;")"));
  CHECK_THAT(refusal(source, "    if (n > 10)"), Has("line 2,"));
  CHECK_THAT(refusal(source, "}\n\n"), Has("line 4,"));
  CHECK_THAT(refusal(source, "QQQ"), Has("no line resembles"));
  CHECK_THAT(refusal("a\nx<1\n", "x<2"), Has("line 2,"));
  CHECK_THAT(refusal("café", "cafe\u0301"), Has("look alike"));
  CHECK_THAT(refusal("", "x"), Has("the file is empty"));
  CHECK_THAT(refusal("caf\xE9 noir", "café"), Has("line 1,") && Has("not UTF-8"));
  CHECK_THAT(refusal("\xFF\xFEi\0f\0"s, "if"), Has("UTF-16"));
  CHECK_THAT(refusal("red \x1b[31m", "red x"), !Has("\x1b"));
}

TEST_CASE("the nearest line is found among thousands that are much alike") {
  const auto guard = [](int n, const std::string& comparison) {
    return replace_all("if (size_# " + comparison + " limit_#) return refuse(#);", "#", std::to_string(n));
  };
  std::string source;
  for (int n = 1; n <= 2000; ++n) source += "  " + guard(n, ">") + "\n";
  const ScratchProject project = holding(source);
  Sources sources(project.root);
  for (int n = 1; n <= 2000; n += 9) {
    const auto resolved = resolve({.edits = {{"a", guard(n, ">="), ""}}}, sources);
    CHECK_THAT(std::get<MutantProblem>(resolved).message, Has("is line " + std::to_string(n) + ","));
  }
}

TEST_CASE("an edit that changes nothing is a no-op") {
  const ScratchProject project = holding("a\r\nbc");
  CHECK(project.problem({{"a", "a", "a"}}).kind == Kind::NoOp);
  CHECK(project.problem({{"a", "a\r\n", "a\n"}}).kind == Kind::NoOp);
  CHECK(project.problem({{"a", "b", ""}, {"a", "c", "bc"}}).kind == Kind::NoOp);
  CHECK(project.problem({{"a", "z", "z"}}).kind == Kind::Anchor);
}

TEST_CASE("a splice names the lines that really change") {
  const ScratchProject project = holding("{\r\n  guard();\r\n  go();\r\n  end();\r\n}\r\n");
  const auto lines = [&](const std::string& find, const std::string& replace) {
    const Splice splice = project.mutant({{"a", find, replace}}).changes[0].splices.at(0);
    return std::to_string(splice.first_line) + "-" + std::to_string(splice.last_line);
  };
  CHECK(lines("{\n  guard();\n  go();", "{\n  go();") == "2-2");
  CHECK(lines("  guard();\n", "") == "2-2");
  CHECK(lines("\n  guard();", "") == "2-2");
  CHECK(lines("{\n  guard();\n  go();\n  end();\n}", "{\n  guard();\n}") == "3-4");
  CHECK(lines("guard();\n  go();", "guard();\n  stop();\n  go();") == "3-3");
  CHECK(lines("}\n", "}\nmore") == "5-5");
}

TEST_CASE("several edits all anchor on the original") {
  const ScratchProject project = holding("one two three");
  project.write("b", "four");
  fs::create_symlink("a", project.root / "alias");
  const Mutant mutant = project.mutant({{"b", "four", "4"}, {"a", "two", "one"}, {"alias", "one", "two"}});
  REQUIRE(mutant.changes.size() == 2);
  CHECK(mutated_bytes(mutant.changes[0]) == "4");
  CHECK(mutant.changes[1].source->file == "a");
  CHECK(mutated_bytes(mutant.changes[1]) == "two one three");
  CHECK_THAT(project.problem({{"a", "one two", ""}, {"alias", "two three", ""}}).message, Has("overlap"));
  CHECK_THAT(project.problem({{"a", "five", ""}, {"b", "six", ""}}).message,
             Has("not in a") && Has("not in b"));
}

TEST_CASE("only the project's own regular files are targets") {
  const ScratchProject project = holding("x");
  for (const char* file : {"../out/f", "../project2/f", ".git/config", "sub/.git/HEAD", "src/guard.c"})
    project.write(file, "x");
  project.sh(
      "ln -s ../out/f link && ln -s ../out door && ln -s .git/config sly && ln -s loop loop && "
      "ln -s nowhere dangling && mkfifo pipe && truncate -s 65M huge");
  const auto [file, message] = GENERATE(values<std::pair<std::string, std::string>>({
      {"../out/f", "outside the project"},
      {"../project2/f", "outside the project"},
      {"link", "outside the project"},
      {"door/f", "outside the project"},
      {"gone/../link", "does not exist"},
      {".git/config", "inside .git"},
      {"sub/.git/HEAD", "inside .git"},
      {"sly", "inside .git"},
      {"loop", "symbolic links"},
      {"dangling", "does not exist"},
      {"pipe", "not a regular file"},
      {"src", "is a folder"},
      {"huge", "over the limit of 64 MiB"},
      {"src/gaurd.c", R"(the nearest is "src/guard.c")"},
      {"src\\guard.c", "forward slashes"},
      {"a\0b"s, "not a path"},
  }));
  const MutantProblem problem = project.problem({{file, "x", "y"}});
  CHECK(problem.kind == Kind::Fixture);
  CHECK_THAT(problem.message, Has(message));
}

TEST_CASE("an absolute path is judged by where it leads") {
  const ScratchProject project = holding("x");
  project.write("../f", "x");
  Sources sources(project.root);
  CHECK(sources.get((project.root / "a").string()) == sources.get("a"));
  CHECK_THROWS_WITH(sources.get((project.outside.path() / "f").string()), Has("outside the project"));
}

TEST_CASE("a defect and a runaway edit give no mutant") {
  const ScratchProject project = holding(std::string(limits::occurrences + 1, 'x'));
  CHECK_THAT(project.problem({{"a", "x", "y", true}}).message, Has("over the limit"));
  CHECK_THAT(project.problem({{"a", "xx", std::string(2000, 'y'), true}}).message, Has("over the limit"));
  Sources sources(project.root);
  const auto resolved = resolve({.edits = {{"a", "xx", "", true}}, .defect = "typo"}, sources);
  CHECK(std::get<MutantProblem>(resolved).message == "typo");
}

TEST_CASE("random edits agree with plain replacement, in either checkout and once a file is indexed") {
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    const std::string text = random_text(random, 0, 150) + "\n";
    const auto checked_out = [&](const std::string& lf) {
      return round % 2 == 0 ? lf : replace_all(lf, "\n", "\r\n");
    };
    const ScratchProject project = holding(checked_out(text));
    Sources sources(project.root);
    for (int i = 0; i < 300; ++i) {
      const Edit edit{"a", random_text(random, 1, 6), random_text(random, 0, 4), i % 2 == 0};
      CAPTURE(text, edit.find, edit.replace, edit.allow_multiple);
      const bool anchored =
          contains(text, edit.find) && (edit.allow_multiple || text.find(edit.find) == text.rfind(edit.find));
      const auto resolved = resolve({.edits = {edit}}, sources);
      const auto* mutant = std::get_if<Mutant>(&resolved);
      REQUIRE((mutant != nullptr) == (anchored && edit.find != edit.replace));
      if (mutant == nullptr) continue;
      REQUIRE(mutated_bytes(mutant->changes[0]) == checked_out(replace_all(text, edit.find, edit.replace)));
      REQUIRE_THAT(unified_diff(*mutant), Has("@@"));
    }
  }
}
