#include "project/toolchains/detection.hpp"
#include "support/temp_dir.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"

using namespace reproof;

namespace {

struct Package {
  explicit Package(const std::string& scripts) {
    write_file(folder.path() / "package.json", R"({"scripts": {)" + scripts + "}}");
  }

  /// The build and the command, without the search path.
  template <class Suite>
  static std::string lines(const std::optional<Suite>& suite) {
    const Suite found = suite.value_or(Suite());
    return replace_all(found.build + " | " + found.command, R"(PATH="$PWD/node_modules/.bin:$PATH" )", "");
  }

  TempDir folder;
};

}  // namespace

TEST_CASE("a scan drops from a test script only what no test can depend on") {
  const auto [script, expected] = GENERATE(table<std::string, std::string>(
      {{"jest --coverage --coverageReporters text", " | jest --coverageReporters text --coverage=false"},
       {"jest --coverage true --watchman src", " | jest --watchman src --coverage=false"},
       {"c8 --all -r lcov env MODE=strict mocha", " | env MODE=strict mocha"},
       {"npx nyc --reporter=text mocha && nyc report", " | mocha"},
       {"nyc --require ts-node/register mocha",
        " | nyc --check-coverage=false --require ts-node/register mocha"},
       {"c8 --per-file true --nycrc-path a.json mocha", " | mocha"},
       {"c8 --all cross-env A=1 mocha", " | cross-env A=1 mocha"},
       {"mocha && node golden.js --check && node e2e/lint",
        " | mocha && node golden.js --check && node e2e/lint"},
       {R"(mocha", "posttest": "nyc report | coveralls)", " | mocha"},
       {"oxfmt src && tsc && mocha && npx nyc check-coverage && pnpm exec prettier -c .", "tsc | mocha"},
       {"c8 --100 xvfb-run mocha", " | xvfb-run mocha"},
       {"next lint && pnpm --filter web lint && mocha", " | mocha"},
       {R"(mocha", "posttest": "node test/e2e.js)", " | mocha && node test/e2e.js"},
       {"export MODE=strict && mocha", " | npm test"},
       {"MODE=strict && mocha", " | npm test"},
       {"cd core && mocha", " | npm test"},
       {R"(mocha", "pretest": "a; b)", " | npm test"},
       {R"(mocha a", "posttest": "node upload.js && mocha b)", " | mocha a && mocha b"}}));
  const Package package(R"("test": ")" + script + "\"");
  CHECK(Package::lines(node_scan_suite(package.folder.path())) == expected);
}

TEST_CASE("a tsconfig that names dist does not call for the build") {
  const Package package(R"("build": "tsc", "test": "mocha")");
  write_file(package.folder.path() / "tests/tsconfig.json", R"({"exclude": ["../dist"]})");
  CHECK(Package::lines(node_scan_suite(package.folder.path())) == " | mocha");
  write_file(package.folder.path() / "tests/a.js", R"(require("../dist"))");
  CHECK(Package::lines(node_scan_suite(package.folder.path())) == "npm run build | mocha");
}

TEST_CASE("a fixture gets the test script, unless a linter in it would fail each mutant") {
  CHECK(Package::lines(detect_npm(Package(R"("test": "c8 mocha")").folder.path())) == " | npm test");
  CHECK(Package::lines(detect_npm(Package(R"("test": "eslint . && mocha")").folder.path())) == " | mocha");
}

TEST_CASE("a workspace builds only the packages that a test may load, in the order of their needs") {
  const TempDir root;
  const std::string scripts = R"("scripts": {"build": "tsc", "test": "mocha"}})";
  write_file(root.path() / "package.json", R"({"workspaces": ["*"]})");
  write_file(root.path() / "a/package.json",
             R"({"name": "a", "main": "dist/a.js", "dependencies": {"b": "1"}, )" + scripts);
  write_file(root.path() / "b/package.json", R"({"name": "b", "exports": {}, )" + scripts);
  write_file(root.path() / "site/package.json", R"({"name": "site", )" + scripts);
  CHECK(Package::lines(node_scan_suite(root.path())) ==
        "npm -w ./b -w ./a run build | npm test --workspaces --if-present");
}
