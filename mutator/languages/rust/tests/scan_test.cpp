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

TEST_CASE("a test program that fails by itself is left to the command") {
  if (!have({"cargo"})) return;
  const SampleProject project(Files{
      {"Cargo.toml", manifest("a") + "[lib]\ndoctest = false\ntest = false\n"},
      {"src/lib.rs",
       "pub fn f(n: i32) -> i32 { if n < 0 { return 7; } n }\npub fn same(s: String) -> String { s }"},
      {"tests/a.rs",
       R"(#[test] fn writes() { std::fs::write("left", (a::f(-1) + a::f(0) * 2).to_string()).unwrap(); })"},
      {"tests/b.rs", R"(#[test] fn reads() {
  let text = a::same(std::fs::read_to_string("left").unwrap());
  std::fs::remove_file("left").unwrap();
  assert_eq!(text, "7");
})"}});
  CHECK(scan_of(project, {}).grades() == Words(4, "KILLED"));
}

TEST_CASE("cargo says which packages and features are built") {
  if (!have({"cargo"})) return;
  const std::string guard = "pub fn f(n: i32) { if n < 0 { return; } }\n";
  const SampleProject project(
      Files{{"Cargo.toml", "[workspace]\nmembers = [\"a\", \"b\"]\nresolver = \"2\"\n"},
            {"a/Cargo.toml", manifest("a") + "[features]\nx = []\n"},
            {"a/src/lib.rs", "#[cfg(feature = \"x\")] " + guard},
            {"a/src/main.rs", guard + "fn main() {}"},
            {"b/Cargo.toml",
             manifest("b") +
                 "[dependencies]\na = { path = \"../a\", features = [\"x\"], optional = true }\n"
                 "[target.'cfg(windows)'.dev-dependencies]\na = { path = \"../a\", features = [\"x\"] }\n"},
            {"b/src/lib.rs", guard}});
  const auto files = [&](const std::string& command) {
    return column(scan_of(project, {"--operators", "never_fire", "--list", "--command", command}), "file");
  };
  CHECK(files("cargo test --workspace") == Words{"a/src/main.rs", "b/src/lib.rs"});
  CHECK(files("cargo test -p b -- --all") == Words{"b/src/lib.rs"});
  CHECK(files("cd b && cargo test --features=a") == Words{"a/src/lib.rs", "b/src/lib.rs"});
  CHECK(files("sh test.sh -p 4") == Words{"a/src/main.rs", "b/src/lib.rs"});
  CHECK(project.sh("test ! -e Cargo.lock") == 0);
}

TEST_CASE("modules are followed through macros, cfg_attr and path dependencies") {
  if (!have({"cargo"})) return;
  Files files{{"Cargo.toml", manifest("a") + "[dependencies]\nutil = { path = \"util\" }\n"},
              {"util/Cargo.toml", manifest("util")},
              {"src/lib.rs", R"(
macro_rules! keep { ($($i:item)*) => { $($i)* } }
keep! { pub mod kept; }
foreign::choose! { mod unsure; }
cfg_if::cfg_if! { if #[cfg(windows)] { mod first; } else if #[cfg(unix)] { mod second; } else { mod third; } }
#[cfg_attr(windows, path = "windows.rs")] #[cfg_attr(unix, path = "unix.rs")] mod system;
)"}};
  for (const std::string name : {"kept", "unsure", "first", "second", "third", "windows", "unix", "stray"})
    files["src/" + name + ".rs"] = "pub fn f(n: i32) { if n < 0 { return; } }\n";
  files["util/src/lib.rs"] = files["src/kept.rs"];
  const Outcome outcome = scan_of(SampleProject(files), {"--operators", "never_fire", "--list"});
  CHECK(column(outcome, "file") == Words{"src/kept.rs", "src/second.rs", "src/unix.rs", "util/src/lib.rs"});
  CHECK(outcome.at("/scan/skipped/left out of the build") == "3");
  CHECK(outcome.at("/scan/skipped/in a module that a macro may leave out") == "1");
  CHECK(outcome.at("/scan/skipped/in no module that reproof can find") == "1");
}

TEST_CASE("a Rust method has its type's name, and a function that never returns makes a guard") {
  if (!have({"cargo"})) return;
  const SampleProject project(Files{{"Cargo.toml", manifest("a")}, {"src/lib.rs", R"(
pub struct K<T>(T);
fn die() -> ! { panic!() }
fn note() {}
impl<T> K<T> { pub fn check(n: i32) { if n == 1 { die(); } if n == 2 { note(); } } })"}});
  const Outcome outcome = scan_of(project, {"--list"});
  CHECK(column(outcome, "original") == Words(3, "n == 1"));
  CHECK(column(outcome, "function") == Words(3, "K::check"));
}

TEST_CASE("a closure in a static or a const is mutated") {
  if (!have({"cargo"})) return;
  const SampleProject project(
      Files{{"Cargo.toml", manifest("a") + "[lib]\ndoctest = false\n"}, {"src/lib.rs", R"(
pub static S: fn(i32) -> i32 = |n| { if n < 0 { return 0; } n };
pub const C: fn(i32) -> i32 = |n| { if n > 9 { return 9; } n };
#[test] fn t() { assert_eq!((S(-1), C(10)), (0, 9)); })"}});
  const Outcome outcome = scan_of(project, {"--operators", "never_fire"});
  CHECK(outcome.grades() == Words(2, "KILLED"));
  CHECK(column(outcome, "switched") == Words(2, "true"));
}

TEST_CASE("the gate blames a change that guts an inline test") {
  if (!have({"cargo"})) return;
  const SampleProject project(
      Files{{"Cargo.toml", manifest("a")},
            {".gitignore", "target\nCargo.lock\n"},
            {"src/lib.rs", "mod other;\npub fn f(n: i32) -> bool { if n < 0 { return false; } true }"},
            {"src/other.rs", "#[test] fn negative() { assert!(!crate::f(-1)); }"}});
  project.fixture({{"n < 0", "n < -5", "negative", "src/lib.rs"}}, {{"build", "\"cargo test --no-run\""},
                                                                    {"command", "\"cargo test --lib\""},
                                                                    {"suite", "\".gitignore\""},
                                                                    {"timeoutMs", "120000"}});
  project.commit();
  project.write("src/other.rs", "#[test] fn negative() { crate::f(-1); }");
  const Outcome ran =
      project.reproof({"gate", "--base", "HEAD", "--no-probe", "--json", project.report_file()});
  INFO(ran.text);
  CHECK(project.outcome(ran.status, ran.text).at("/cells/0/attribution") == "new");
}
