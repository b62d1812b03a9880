#include "mutator/edit/moved_anchor.hpp"

#include "project/files/listing.hpp"
#include "support/text.hpp"
#include "testing/anchored_project.hpp"

using namespace reproof;
using mutator_tests::ScratchProject;

namespace {

std::string suggestion(const std::map<std::string, std::string>& files, const Edit& edit) {
  const ScratchProject project;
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

TEST_CASE("a sure suggestion takes the place of the guess at the nearest line") {
  const auto explained = [](const std::string& elsewhere) {
    const ScratchProject project;
    project.write("a.c", "if (size > 0) return 1;\n");
    project.write("b.c", elsewhere);
    Sources sources(project.root);
    AnchorSearch search(sources, [&] { return discover_files(project.root); });
    return join(
        search.explain({removal}, std::get<MutantProblem>(resolve({.edits = {removal}}, sources)).message),
        "\n");
  };
  CHECK_THAT(explained(removal.find), Has("is not in a.c\n") && Has("the guard is now at b.c:1"));
  CHECK_THAT(explained("x"), Has("the nearest is line 1") && !Has("\n"));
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

TEST_CASE("a backslash or a comma is layout only at the end of a line or a list") {
  CHECK_THAT(suggestion({{"a.c", "if (size > \\\n limit) return -1;"}}, removal), Has("is now at a.c:1"));
  CHECK(suggestion({{"a.c", R"(put("n"))"}}, {"a.c", R"(put("\n"))", ""}).empty());
  CHECK(suggestion({{"a.c", "f(a -b)"}}, {"a.c", "f(a, -b)", ""}).empty());
}

TEST_CASE("a guard that only lost its indent keeps its replacement as written") {
  CHECK(suggestion({{"a.c", "\ta + b\n"}}, {"a.c", "    a + b", "    a+c"}) ==
        R"(the guard is now at a.c:1; write "find": "a + b", "replace": "a+c")");
}

TEST_CASE("an anchor is offered only if it is unique, with its context if need be") {
  CHECK(suggestion({{"a.c", "n>1;\nnn>1;"}}, {"a.c", "n > 1", ""}) == "the guard may now be at a.c:1");
  CHECK_THAT(suggestion({{"a.c", "open( );\ncheck(size);\ncheck(size);\n"}},
                        {"a.c", "open();\ncheck(size);", "open();"}),
             Has("is now at a.c:1;"));
}

TEST_CASE("a guard is sought in the files of its language, and once in each") {
  const ScratchProject project;
  for (const char* file : {"b.ts", "b.h", "b.py", "b.md"}) project.write(file, removal.find);
  Sources sources(project.root);
  AnchorSearch search(sources, [] { return std::vector<fs::path>{"b.ts", "./b.ts", "b.h", "b.py", "b.md"}; });
  CHECK_THAT(search.suggest({"a.js", removal.find, ""}).value_or(""), Has("is now at b.ts:1;"));
  CHECK_THAT(search.suggest({"a.py", removal.find, ""}).value_or(""), Has("is now at b.py:1;"));
}

TEST_CASE("a short guard is sought only in files of the same name") {
  const Edit edit{"a.c", "if (n < 0)", "if (0)"};
  CHECK(suggestion({{"src/a.c", "if (n < 0) f();"}, {"b.c", "if (n < 0) g();"}}, edit) ==
        R"(the guard is now at src/a.c:1; write "file": "src/a.c")");
  CHECK(suggestion({{"b.c", "if (n < 0) g();"}}, edit).empty());
}

TEST_CASE("a suggestion keeps an anchor closed") {
  CHECK(suggestion({{"a.go", "if size > 10 && ok {\n}"}}, {"a.go", "if size > 10 {", "if false {"}).empty());
  const Edit line{"a.py", " limit = 10\n", " \n"};
  CHECK(suggestion({{"a.py", "  limit = 10 + more\n"}}, line).empty());
  CHECK(suggestion({{"b.py", "  limit = 10\n"}}, line) ==
        R"(the guard is now at b.py:1; write "file": "b.py")");
  CHECK_THAT(suggestion({{"a.c", "if (size > 10)\n  f();"}}, {"a.c", "if (size > 10) {", "if (0) {"}),
             Has("is now at a.c:1"));
}
