// Written cells in Rust share one build, and get the verdicts of separate ones.

#include "testing/catch.hpp"
#include "testing/installed.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

Files guarded_crate(const std::string& attributes, const std::string& line_test = "line(true), 0") {
  return {{".gitignore", "target\nCargo.lock\n"},
          {"Cargo.toml",
           "[package]\nname = \"m\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[lib]\ndoctest = false\n"},
          {"src/lib.rs", attributes + R"(
pub mod inner {
    pub fn admit(n: i32) -> bool {
        'done: { // A comment.
            if n > 10 { break 'done false; }
            true
        }
    }
}
pub fn line(skip: bool) -> u32 {
    if skip { return 0; }
    line!()
}
fn most() -> u8 { 5 }
pub fn helped(n: u8) -> bool { n > most() }
pub fn sum(n: u8) -> u8 { n + 1 }
pub const fn fixed(n: u8) -> bool { n > 6 }
pub fn hidden(n: u8) -> impl Fn() -> bool { move || n > 7 }
#[test] fn limit() { assert!(!inner::admit(11)); }
#[test] fn rest() { assert!(helped(6) && fixed(7) && hidden(8)() && sum(1) == 2); }
#[test] fn lines() { assert_eq!()" +
                             line_test + "); }\n"}};
}

SampleCell in_crate(const std::string& find, const std::string& replace, const std::string& test = "rest") {
  return {find, replace, test, "src/lib.rs"};
}

std::vector<SampleCell> plain_rust_kills() {
  std::vector<SampleCell> cells;
  for (const char* most : {"11", "12", "13", "14"})
    cells.push_back(in_crate("n > 10", std::string("n > ") + most, "limit"));
  return cells;
}

Keys cargo_test() { return {{"command", "\"cargo test\""}, {"timeoutMs", "120000"}}; }

}  // namespace

TEST_CASE("written cells in Rust share a build") {
  if (!have({"cargo"})) return;
  const SampleProject project(guarded_crate("#![forbid(unsafe_code)]"));
  std::vector<SampleCell> cells = plain_rust_kills();
  cells.insert(cells.end(),
               {in_crate("n > most()", "n > 9"), in_crate("n > 6", "n > 9"), in_crate("n > 7", "n > 9")});
  project.fixture(cells, cargo_test());
  project.commit();
  const Outcome outcome = project.run({"--isolation", GENERATE("auto", "in-place")});
  INFO(outcome.text);
  CHECK(outcome.grades() == Words(7, "KILLED"));
  CHECK_THAT(outcome.text, Has("one build for 5 cells: green") && !Has("gets its own"));
  CHECK_THAT(project.read(outcome.at("/cells/4/log")), !Has("Compiling"));
  CHECK(project.sh("git diff --quiet") == 0);
}

TEST_CASE("cells of a command that cannot only compile get their own builds") {
  if (!have({"cargo"})) return;
  const SampleProject project(
      Files{{".gitignore", "target\nCargo.lock\n"},
            {"Cargo.toml", "[package]\nname = \"m\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"},
            {"src/lib.rs",
             "/// ```\n/// assert!(m::limit(11));\n/// ```\npub fn limit(n: i32) -> bool { n > 10 }\n"}});
  project.fixture(plain_rust_kills(), {{"command", "\"cargo test --doc\""}, {"timeoutMs", "120000"}});
  project.commit();
  const Outcome outcome = project.run({});
  INFO(outcome.text);
  CHECK(outcome.grades() == Words(4, "KILLED"));
}

TEST_CASE("a mutant that a lint refuses by itself is no kill in a shared build") {
  if (!have({"cargo"})) return;
  const SampleProject project(guarded_crate("#![deny(warnings)]"));
  std::vector<SampleCell> cells = plain_rust_kills();
  cells.insert(cells.end(), {in_crate("n > most()", "n > 9"), in_crate("n + 1", "3"),
                             in_crate("n + 1", "n + (255 + 1)"), in_crate("n + 1", "n +")});
  project.fixture(
      cells, {{"build", "\"cargo test --no-run\""}, {"command", "\"cargo test\""}, {"timeoutMs", "120000"}});
  const Outcome outcome = project.run();
  INFO(outcome.text);
  const std::string unbuilt = "ERROR build-failed";
  CHECK(outcome.grades() ==
        Words{"KILLED", "KILLED", "KILLED", "KILLED", unbuilt, unbuilt, unbuilt, unbuilt});
  CHECK_THAT(outcome.text, Has("one build for 4 cells: green"));
}

TEST_CASE("a test that sees lines is not turned red by a copy's") {
  if (!have({"cargo"})) return;
  const SampleProject project(guarded_crate("", "line(false), 12"));
  std::vector<SampleCell> cells = plain_rust_kills();
  cells.push_back(in_crate("if skip", "if skip && false", "lines"));
  project.fixture(cells, cargo_test());
  CHECK(project.run().grades() == Words{"KILLED", "KILLED", "KILLED", "KILLED", "SURVIVED reached"});
}
