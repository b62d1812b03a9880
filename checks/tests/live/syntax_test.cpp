#include "checks/tests/live/table.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

/// The program prints 2, and a smoke checks that and sees nothing else of it.
void check_child(const std::string& file, const std::string& source, const std::string& line,
                 Files files = {}) {
  files[file] = source;
  files["check.sh"] =
      "if [ \"$(" + line + ")\" = 2 ]; then echo 'ok sum'; else echo 'FAIL sum: not two'; exit 1; fi\n";
  check_rows(
      files, file, "sh check.sh",
      {{"1 + 1", "1 + 11", "sum", "KILLED", "not two"}, {"1 + 1", "1 + 1)}", "sum", "ERROR build-failed"}});
}

}  // namespace

TEST_CASE("a mutant that does not parse is an error, though only a child of the suite loads it") {
  if (!have({"python3", "node", "cc"})) return;
  check_child("cli.py", "print(1 + 1)\n", "python3 cli.py 2>/dev/null");
  check_child("cli", "#!/usr/bin/env python3\nprint(1 + 1)\n", "python3 cli 2>/dev/null");
  check_child("cli.js", "#!/usr/bin/env node\nconsole.log(1 + 1); return;\n", "node cli.js 2>/dev/null");
  check_child("cli.mjs", "console.log(await (1 + 1)); export {};\n", "node cli.mjs 2>/dev/null");
  check_child("cli.sh", "expr 1 + 1\n", "sh cli.sh 2>/dev/null");
  check_child("cli.c", "#include <stdio.h>\nint main(void) { printf(\"%d\", 1 + 1); }\n",
              "cc cli.c -o $TMPDIR/t && $TMPDIR/t");
}

TEST_CASE("TypeScript is parsed by the project's own compiler") {
  if (!have_file(framework_modules() / "typescript")) return;
  const SampleProject project(Files{{"cli.ts", "const sum: number = 1 + 1;\n"},
                                    {"check.sh", "grep -q '1;' cli.ts || ! echo FAIL sum\n"}});
  fs::create_directory(project.root / "node_modules");
  fs::create_directory_symlink(framework_modules() / "typescript", project.root / "node_modules/typescript");
  project.fixture({{"+ 1", "+ 22", "sum", "cli.ts"}, {"+ 1", "+", "sum", "cli.ts"}},
                  {{"command", json_string("sh check.sh")}});
  CHECK(project.run().grades() == Words{"KILLED", "ERROR build-failed"});
}

TEST_CASE("a parser that refuses the original too has no say") {
  check_rows({{"data.py", "not python 1\n"}, {"check.sh", "grep -q 1 data.py || ! echo FAIL sum\n"}},
             "data.py", "sh check.sh", {{"1", "22", "sum", "KILLED"}});
}
