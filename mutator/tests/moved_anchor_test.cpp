#include "mutator/moved_anchor.hpp"

#include "mutator/discover.hpp"
#include "mutator/tests/project.hpp"
#include "testing/locations.hpp"

using namespace reproof;
using mutator_tests::Project;

namespace {

std::string suggestion(const std::map<std::string, std::string>& files, const Edit& edit) {
  const Project project;
  for (const auto& [file, bytes] : files) project.write(file, bytes);
  Sources sources(project.root);
  AnchorSearch search(sources, [&] { return discover_files(project.root); });
  return search.suggest(edit).value_or("");
}

const Edit removal{"a.c", "if (size > limit) return -1;", ""};

}  // namespace

TEST_CASE("a reformatted guard gets a new anchor and replacement") {
  CHECK(suggestion({{"a.c", "x;\r\n  if(size>limit)\r\n    return -1;\r\n"}}, removal) ==
        R"(the guard is now at a.c:2; write "find": "if(size>limit)\n    return -1;")");
  CHECK(suggestion({{"a.c", "{\nif (size > limit) {\n  return -1;\n}\n}\n"}}, removal) ==
        R"(the guard is now at a.c:2; write "find": "if (size > limit) {\n  return -1;\n}")");
  CHECK(suggestion({{"a.c", "if (size > limit) { return -1; }"}},
                   {"a.c", removal.find, "if (size >= limit) return -1;"}) ==
        R"(the guard is now at a.c:1; write "find": "if (size > limit) { return -1; }", )"
        R"("replace": "if (size >= limit) { return -1; }")");
  CHECK(
      suggestion({{"a.py", "if f(\n  \"a\",\n) and b:"}}, {"a.py", "f('a') and b", "f('a') or b"}) ==
      R"(the guard is now at a.py:1; write "find": "f(\n  \"a\",\n) and b", "replace": "f(\n  \"a\",\n) or b")");
  CHECK_THAT(suggestion({{"a.c", "if (size > limit) { return -1; }"}},
                        {"a.c", removal.find, "if (size > limit) return 0;"}),
             Has(R"(, and adapt "replace")"));
}

TEST_CASE("a moved guard is found without its context, and in another file") {
  CHECK(
      suggestion({{"a.c", "check(size);\nlog();\nopen();\n"}}, {"a.c", "open();\ncheck(size);", "open();"}) ==
      R"(the guard is now at a.c:1; write "find": "check(size);", "replace": "")");
  const std::string moved = R"(the guard is now at src/b.h:2; write "file": "src/b.h")";
  CHECK(suggestion({{"a.c", "x"}, {"src/b.h", "\n" + removal.find}, {"notes.md", removal.find}}, removal) ==
        moved);
  CHECK(suggestion({{"src/b.h", "\n" + removal.find}}, removal) == moved);
  CHECK(suggestion({{"b.c", removal.find}, {"c.c", removal.find}}, removal) ==
        "the guard may now be at b.c:1 or c.c:1");
}

TEST_CASE("nothing is suggested for a live anchor, a changed guard or a chance likeness") {
  CHECK(suggestion({{"a.c", removal.find}, {"b.c", removal.find}}, removal).empty());
  CHECK(suggestion({{"a.c", "if (size >= limit) return -1;"}}, removal).empty());
  CHECK(suggestion({{"a.c", "if (size > limit) return -12;"}}, removal).empty());
  CHECK(suggestion({{"a.c", "x"}, {"b.c", "n > 1"}}, {"a.c", "n > 1", ""}).empty());
}

TEST_CASE("check prints the suggestion") {
  const Project project;
  project.write("b.c", "if (size >\n limit) return;\n");
  project.write("a.mutations.json",
                mutator_tests::fixture_with(
                    "", R"("file": "a.c", "find": "size > limit", "replace": "0", "expectRed": "r")"));
  const Captured result = capture({{testing::bin_dir() / "reproof", "check"}, project.root});
  CHECK(result.status.code == 1);
  CHECK_THAT(result.output,
             Has(R"(the guard is now at b.c:1; write "file": "b.c", "find": "size >\n limit")"));
}
