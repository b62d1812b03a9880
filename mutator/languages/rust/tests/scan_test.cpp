// Scans of Rust, under the real toolchain.

#include <algorithm>

#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

std::string manifest(const std::string& name, const std::string& edition = "2021") {
  return "[package]\nname = \"" + name + "\"\nversion = \"0.1.0\"\nedition = \"" + edition + "\"\n";
}

constexpr const char* rules = R"(//! Rules.
/// ```
/// assert!(!core_part::rules::documented(11));
/// ```
pub fn documented(n: i32) -> bool { if n > 9 { return false; } true }
pub mod inner {
    //! Within.
    pub fn admit(n: i32) -> bool { if n > 10 { return false; } true }
}
pub fn loose(n: i32) -> bool { if n > 11 { return false; } true }
pub fn small(n: i32) -> bool { if n > 12 { return false; } true }
pub fn unused(n: i32) -> bool { if n > 13 { return false; } true }
pub const fn fixed(n: i32) -> bool { if n > 14 { return false; } true }
#[cfg(windows)]
pub fn other(n: i32) -> bool { if n > 15 { return false; } true }
#[cfg_attr(any(), mutants::skip)]
pub fn marked(n: i32) -> bool { if n > 16 { return false; } true }
#[cfg(test)]
mod tests { #[test] fn runs() { if super::loose(99) && super::small(1) && false { return; } super::small(1); } }
)";

Files workspace() {
  return {{"Cargo.toml", "[workspace]\nmembers = [\"core\", \"user\"]\n"},
          {".gitignore", "target\nCargo.lock\n"},
          {"core/Cargo.toml", manifest("core_part") + "[features]\nmore = []\n"},
          {"core/src/lib.rs",
           "#![no_std]\n#![forbid(unsafe_code)]\n#![deny(warnings, unused)]\npub mod rules;\n"
           "#[cfg(feature = \"more\")]\npub mod more;\n"},
          {"core/src/rules.rs", rules},
          {"core/src/more.rs", "pub fn more(n: i32) -> bool { if n > 17 { return false; } true }\n"},
          {"user/Cargo.toml", manifest("user") + "[dependencies]\ncore_part = { path = \"../core\" }\n"},
          {"user/src/lib.rs",
           "#[test] fn limit() { assert!(!core_part::rules::inner::admit(11)); }\n"
           "#[test] fn runs() { core_part::rules::fixed(1); }\n"}};
}

}  // namespace

TEST_CASE("a bare scan grades a workspace by its test programs, with namespaces and without") {
  if (!have({"cargo"}) || !overlays_work()) return;
  SampleProject project(workspace(), "a project");
  if (GENERATE(false, true)) project.refuse_namespaces();
  project.commit();
  const Outcome outcome = scan_of(project, {"--operators", "never_fire"});
  INFO(outcome.text);
  CHECK(outcome.grades() == Words{"KILLED", "KILLED", "SURVIVED reached", "SURVIVED never-differed",
                                  "UNREACHED", "SURVIVED reached"});
  CHECK(column(outcome, "switched") == Words{"true", "true", "true", "true", "true", "false"});
  CHECK_THAT(outcome.at("/cells/0/redChecks"), Has("documented (line 2)"));
  CHECK_THAT(project.read(outcome.at("/cells/0/log")), !Has("Doc-tests"));
  CHECK_THAT(outcome.at("/cells/1/redChecks"), Has("limit"));
  CHECK_THAT(project.read(outcome.at("/cells/1/log")), Has("test limit") && !Has("Running"));
  CHECK(outcome.at("/scan/skipped/left out of the build") == "2");
  CHECK(outcome.at("/scan/skipped/marked #[mutants::skip]") == "1");
  CHECK(project.sh("git diff --quiet") == 0);
}

TEST_CASE("the command's features choose the code") {
  if (!have({"cargo"})) return;
  const Outcome outcome =
      scan_of(SampleProject(workspace()),
              {"--operators", "never_fire", "--list", "--command", "cargo test --features core_part/more"});
  CHECK(column(outcome, "file").front() == "core/src/more.rs");
}

TEST_CASE("every kind of switch does what its own mutant does, in each edition") {
  if (!have({"cargo"})) return;
  const std::string edition = GENERATE("2015", "2024");
  const std::string library = "\xEF\xBB\xBF" + replace_all(R"(#![deny(warnings)]
pub fn f(o: Option<u8>, n: i32, out: &mut Vec<i32>) -> Option<i32> {
    let Some(m) = o else { return None };
    if let 0 = m { return Some(-n); }
    m.checked_sub(2)?;
    let mut sum = "é".len() as i32 * n; // more
    if m as i32 >= n // more
        && !out.is_empty() { sum += 1; }
    out.push(sum);
    Some(sum)
}
#[test] fn all() {
    let mut out = vec![0];
    assert_eq!([0, 1, 3].map(|m| f(Some(m), 3, &mut out)), [Some(-3), None, Some(7)]);
    assert_eq!(out, [0, 7]);
}
)",
                                                           "\n", "\r\n");
  const SampleProject project(
      Files{{"Cargo.toml", manifest("a", edition) + "[lints.rust]\nunsafe_code = \"forbid\"\n"},
            {"src/lib.rs", library}});
  if (project.sh("cargo check -q") != 0 && !skip("this test needs Rust 1.85")) return;
  const Words flags{"--operators", "all", "--command", "cargo test --lib"};
  const Outcome switched = scan_of(project, flags);
  const Words verdicts = column(switched, "verdict");
  CHECK(std::ranges::count(verdicts, "KILLED") >= 14);
  CHECK(column(switched, "switched") == Words(verdicts.size(), "true"));
  if (edition == "2015") return;
  Words rebuilt = flags;
  rebuilt.insert(rebuilt.end(), {"--strategy", "rebuild"});
  CHECK(verdicts == column(scan_of(project, rebuilt), "verdict"));
}

TEST_CASE("a switch that does not compile costs only its own mutant a build") {
  if (!have({"cargo"})) return;
  const SampleProject project(Files{{"Cargo.toml", manifest("a")},
                                    {"src/lib.rs",
                                     "pub fn f(s: String, t: &str, n: i32) -> (&'static str, String, i32) "
                                     "{ (\"éééééééé\", s + t, n + 1) }\n"
                                     "#[test] fn t() { assert_eq!(f(String::new(), \"\", 1).2, 2); }"}});
  const Outcome outcome =
      scan_of(project, {"--operators", "add_to_sub", "--build", "cargo test --no-run --color always"});
  CHECK(outcome.grades() == Words{"ERROR build-failed", "KILLED"});
  CHECK(column(outcome, "switched") == Words{"false", "true"});
}

TEST_CASE("a test program may read what a mutant left in an earlier one") {
  if (!have({"cargo"})) return;
  const SampleProject project(
      Files{{"Cargo.toml", manifest("a")},
            {"src/lib.rs",
             "pub fn f(tidy: bool) { if tidy { return; } std::fs::write(\"left\", \"\").unwrap(); }\n"
             "pub fn g(n: i32) -> i32 { if n > 0 { return 1; } if n < 0 { return 2; } 0 }\n"
             "#[test] fn first() { f(true); assert_eq!(g(1) + g(-1), 3); }"},
            {"tests/later.rs", "#[test] fn clean() { assert!(std::fs::metadata(\"left\").is_err()); }"}});
  CHECK(scan_of(project, {"--operators", "never_fire"}).grades() == Words(3, "KILLED"));
}

TEST_CASE("a written cell gets a probe") {
  if (!have({"cargo"})) return;
  const SampleProject project(workspace());
  project.fixture(
      {{"n > 11", "n > 50", "limit", "core/src/rules.rs"},
       {"n > 13", "n > 50", "limit", "core/src/rules.rs"}},
      {{"build", "\"cargo test --no-run\""}, {"command", "\"cargo test --lib\""}, {"timeoutMs", "120000"}});
  CHECK(project.run().grades() == Words{"SURVIVED reached", "UNREACHED"});
}

TEST_CASE("in a slow test program, a mutant meets only the tests that reach it") {
  if (!have({"cargo"}) || !overlays_work()) return;
  const SampleProject project(Files{{"Cargo.toml", manifest("a")}, {"src/lib.rs", R"(
pub fn f(n: i32) -> i32 { if n > 1 { return 1; } 0 }
#[test] fn dawdles() { std::thread::sleep(std::time::Duration::from_secs(1)); }
#[test] fn limit() { assert_eq!((f(1), f(2)), (0, 1)); })"}});
  const Outcome outcome = scan_of(project, {});
  CHECK(outcome.grades() == Words(4, "KILLED"));
  CHECK_THAT(project.read(outcome.at("/cells/0/log")), Has("limit ... FAILED") && !Has("dawdles"));
}
