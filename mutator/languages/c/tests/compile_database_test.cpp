#include "mutator/languages/c/compile_database.hpp"

#include "support/shell_words.hpp"
#include "support/temp_dir.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::scan;
using Words = std::vector<std::string>;

namespace {

Words kept(std::string_view line) { return parser_arguments(shell_words(line), "/b"); }

}  // namespace

TEST_CASE("a compile command is split as a shell would") {
  CHECK(shell_words(R"(cc  -DA=\"x\" "-DB=\"y z\"" '-DC=\n' a\ b.c "" "\d")") ==
        Words{"cc", R"(-DA="x")", R"(-DB="y z")", R"(-DC=\n)", "a b.c", "", R"(\d)"});
}

TEST_CASE("launchers are dropped") {
  for (const char* line : {"g++ -c a.cpp", "ccache g++ a.cpp -c", "env A=1 /usr/bin/sccache g++ -c a.cpp",
                           "cmake -E env A=1 ccache g++ -c a.cpp"}) {
    CHECK(kept(line) == Words{"g++"});
  }
}

TEST_CASE("only flags that decide the meaning reach the parser") {
  CHECK(kept("g++ -Iinc -isystem /s -D A=1 -std=c++20 -fno-gnu-unique -fno-rtti -Werror -MD -MF -x.d -o a.o "
             "-mno-push-args -include p.h -c a.cpp") == Words{"g++", "-I", "/b/inc", "-isystem", "/s", "-D",
                                                              "A=1", "-std=c++20", "-fno-rtti", "-Xclang",
                                                              "-include", "-Xclang", "p.h"});
}

TEST_CASE("both forms of entry and response files give one unit") {
  const TempDir root;
  write_file(root.path() / "flags.rsp", "-DA=1\n");
  write_file(root.path() / "compile_commands.json", R"([
    {"directory": ".", "file": "a.c", "command": "cc @flags.rsp -c a.c -o one.o"},
    {"directory": ".", "file": "./a.c", "arguments": ["cc", "-DA=1", "-c", "a.c", "-o", "two.o"]},
    {"directory": ".", "file": "start.S", "command": "cc -c start.S"}])");
  const auto units = load_compile_database(root.path() / "compile_commands.json");
  REQUIRE(units.size() == 1);
  CHECK(units[0].file == root.path() / "a.c");
  CHECK(units[0].arguments == Words{"cc", "-D", "A=1"});
}

TEST_CASE("a damaged database is named") {
  const TempDir root;
  for (const char* text : {"", "{}", "[1]", R"([{"directory": ".", "file": "a.c", "command": ""}])"}) {
    write_file(root.path() / "db.json", text);
    CHECK_THROWS_WITH(load_compile_database(root.path() / "db.json"),
                      Has("db.json is not a compile database"));
  }
  write_file(root.path() / "db.json",
             R"([{"directory": ".", "file": "a.S"}, {"directory": ".", "file": "a.c"}])");
  CHECK_THROWS_WITH(load_compile_database(root.path() / "db.json"), Has("entry 2: key 'command' not found"));
}

TEST_CASE("the database is found if there is no doubt") {
  const TempDir root;
  CHECK_FALSE(find_compile_database(root.path()));
  write_file(root.path() / "out/debug/compile_commands.json", "[]");
  CHECK(find_compile_database(root.path()) == root.path() / "out/debug/compile_commands.json");
  write_file(root.path() / "out/release/compile_commands.json", "[]");
  CHECK_THROWS_WITH(find_compile_database(root.path()), Has("out/debug, out/release"));
  fs::create_symlink("out/release/compile_commands.json", root.path() / "compile_commands.json");
  CHECK(find_compile_database(root.path()) == root.path() / "out/release/compile_commands.json");
}

TEST_CASE("flags for the preprocessor are unpacked") {
  CHECK(kept("cc -Wp,-DX,-UY -Wp,-MD,a.d -c a.c") == Words{"cc", "-D", "X", "-U", "Y"});
}
