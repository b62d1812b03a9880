// The programs of C++ read their guards from a file, so that each is compiled once.

#include "checks/tests/live/table.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

const std::string reads_faults = R"(#include <fstream>
#include <stdexcept>
#include <string>
static bool sound(const std::string& part) {
  std::ifstream file("faults");
  for (std::string word; file >> word;) if (word == part) return false;
  return true;
}
)";

Row breaking(const std::string& parts, const std::string& label, const std::string& grade,
             const std::string& why = "") {
  return {"none", parts, label, grade, why};
}

std::string build_once(const std::string& flags) { return "[ -x t ] || g++ -std=c++17 t.cpp -o t " + flags; }

Files cpp_project(const std::string& tests) {
  return {{"t.cpp", reads_faults + tests},
          {"faults", "none\n"},
          {"run.sh", "./t \"$@\"\n"},
          {".gitignore", "t\n"}};
}

const std::string catch2_tests = R"(
TEST_CASE("limit") { INFO("eleven is refused"); CHECK(sound("limit")); }
TEST_CASE("limit zero") { CHECK(sound("zero")); }
TEST_CASE("store") { SECTION("reads") { CHECK(sound("reads")); } SECTION("reads twice") { CHECK(sound("twice")); } }
static void unlock() { CHECK(sound("lock")); }
struct Desk {
  Desk() {
    REQUIRE(sound("desk"));
    unlock();
  }
};
TEST_CASE_METHOD(Desk, "writes") { CHECK(sound("writes")); }
TEST_CASE("some day", "[!mayfail]") { CHECK(sound("day")); }
TEST_CASE("a name so long that the console cannot print all of it on one of its lines of eighty") { CHECK(sound("long")); }
)";

const Rows named_rows{breaking("limit", "limit", "KILLED", "eleven is refused"),
                      breaking("zero", "limit", "WRONG-RED"),
                      breaking("zero", "zero", "KILLED"),
                      breaking("reads", "reads", "KILLED"),
                      breaking("twice", "reads", "WRONG-RED"),
                      breaking("day zero", "some day", "WRONG-RED"),
                      breaking("day limit", "limit", "KILLED"),
                      breaking("desk", "writes", "WRONG-RED", "hook"),
                      breaking("lock", "writes", "WRONG-RED", "hook"),
                      breaking("writes", "writes", "KILLED"),
                      breaking("long", "on one of its lines", "KILLED")};

}  // namespace

TEST_CASE("Catch2, as the system has it") {
  check_rows(cpp_project("#if __has_include(<catch2/catch.hpp>)\n#include "
                         "<catch2/catch.hpp>\n#else\n#include <catch2/catch_all.hpp>\n#endif" +
                         catch2_tests),
             "faults", "sh run.sh", named_rows,
             build_once("-lCatch2WithMain 2>/dev/null || g++ t.cpp -o t -lCatch2Main -lCatch2"));
}

TEST_CASE("Catch2 3") {
  if (!have_file(frameworks_prefix() / "include/catch2")) return;
  const std::string prefix = frameworks_prefix();
  check_rows(
      cpp_project("#include <catch2/catch_test_macros.hpp>" + catch2_tests), "faults", "./t -r compact",
      named_rows,
      build_once(replace_all("-I@/include -L@/lib -Wl,-rpath,@/lib -lCatch2Main -lCatch2", "@", prefix)));
}

TEST_CASE("doctest") {
  const std::string tests =
      replace_all(replace_all(replace_all(catch2_tests, "_METHOD", "_FIXTURE"), "SECTION", "SUBCASE"),
                  R"(, "[!mayfail]")", " * doctest::may_fail()");
  check_rows(cpp_project("#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>" + tests),
             "faults", "sh run.sh", named_rows, build_once(""));
}

TEST_CASE("GoogleTest") {
  const Files files = cpp_project(R"(#include <gtest/gtest.h>
TEST(Guard, limit) { EXPECT_TRUE(sound("limit")) << "eleven is refused"; }
TEST(Guard, limit_zero) { EXPECT_TRUE(sound("zero")); }
struct Store : testing::Test {
  void SetUp() override {
    if (!sound("throws")) throw std::runtime_error("no store");
    ASSERT_TRUE(sound("setup")) << "}";
  }
  void TearDown() override { EXPECT_TRUE(sound("teardown")); }
};
TEST_F(Store, reads) { EXPECT_TRUE(sound("reads")); }
static void log_in() { EXPECT_TRUE(sound("login")); }
static void connect() { log_in(); }
static void count() { EXPECT_TRUE(sound("count")); }
static void shut() { EXPECT_TRUE(sound("close")); }
static void open(const char* how) { EXPECT_TRUE(sound(how)); }
struct Desk : testing::Test {
  Desk() { connect(); }
  void SetUp() override { open("first"); }
  void TearDown() override { count(); shut(); }
};
TEST_F(Desk, counts) { count(); }
TEST_F(Desk, reopens) { open("again"); }
TEST(Guard, sums) { count(); }
TEST(Guard, counts_alone) { if (!sound("never")) connect(); }
struct Plain : testing::Test {};
#define COUNT() count()
TEST_F(Plain, tallies) { COUNT(); }
struct Booth : Desk {};
TEST_F(Booth, opens) {}
)");
  const std::string build = build_once("-lgtest_main -lgtest -pthread");
  check_rows(
      files, "faults", "./t",
      {breaking("limit", "limit", "KILLED", "eleven is refused"), breaking("zero", "limit", "WRONG-RED"),
       breaking("throws", "reads", "WRONG-RED", "hook"), breaking("setup", "reads", "WRONG-RED", "hook"),
       breaking("teardown", "reads", "WRONG-RED", "hook"), breaking("reads teardown", "reads", "KILLED")},
      build);
  check_rows(files, "faults", "sh run.sh --gtest_brief --gtest_print_time=0",
             {breaking("limit", "limit", "KILLED"), breaking("zero", "limit", "WRONG-RED"),
              breaking("zero", "zero", "KILLED")},
             build);
  check_rows(
      files, "faults", "./t",
      {breaking("login", "counts", "WRONG-RED", "hook"), breaking("close", "reopens", "WRONG-RED", "hook"),
       breaking("count", "counts", "INCONCLUSIVE unfinished", "hook"), breaking("count", "sums", "KILLED"),
       breaking("count", "tallies", "KILLED"), breaking("login", "Booth.opens", "WRONG-RED", "hook"),
       breaking("first", "reopens", "INCONCLUSIVE unfinished", "hook"),
       breaking("again", "reopens", "KILLED")},
      build);
  // Its results file speaks for a console that a script hides.
  check_rows(
      files, "faults", "./t >/dev/null",
      {breaking("limit", "limit", "KILLED", "eleven is refused"), breaking("zero", "limit", "WRONG-RED"),
       breaking("setup", "reads", "WRONG-RED", "hook"), breaking("throws", "reads", "WRONG-RED", "hook")},
      build);
  check_rows(files, "faults", "./t >/dev/null || { cd .. && \"$OLDPWD/t\" >/dev/null; exit 1; }",
             {breaking("limit", "limit", "WRONG-RED")}, build);
  // A program that is gone cannot be asked.
  check_rows(files, "faults", "GTEST_OUTPUT= ./t --gtest_brief; s=$?; chmod -x t; exit $s",
             {breaking("zero", "limit", "INCONCLUSIVE unfinished", "whole name")},
             "if [ -e t ]; then chmod +x t; fi; " + build);
}

TEST_CASE("CTest") {
  if (!have({"cmake", "ctest"})) return;
  const Files files{{"guard.sh", "answer=refused steady=yes other=0 ready=yes pause=0\n"},
                    {".gitignore", "build\n"},
                    {"CMakeLists.txt", R"text(cmake_minimum_required(VERSION 3.20)
project(guard NONE)
enable_testing()
function(check name line)
  add_test(NAME ${name} COMMAND sh -c ". ${CMAKE_SOURCE_DIR}/guard.sh && ${line}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 60 ${ARGN})
endfunction()
check(says_refused "echo $answer" PASS_REGULAR_EXPRESSION refused)
check(holds "test $steady = yes || rm tried || ! (touch tried && echo FAIL inner)")
check(make_store "test $ready = yes" FIXTURES_SETUP store)
check(reads true FIXTURES_REQUIRED store)
check(finishes "sleep $pause" TIMEOUT 1)
check(other "echo it is $other && exit $other")
)text"}};
  check_rows(files, "guard.sh", "ctest --test-dir build --repeat until-pass:2",
             {{"other=0", "other=3", "other", "KILLED", "it is 3"},
              {"=refused", "=nothing", "says_refused", "KILLED", "Required regular expression not found"},
              {"yes other=0", "no other=1", "holds", "WRONG-RED"},
              {"yes other=0", "no other=1", "inner", "WRONG-RED"},
              {"ready=yes", "ready=no", "reads", "INCONCLUSIVE unfinished"},
              {"pause=0", "pause=3", "finishes", "INCONCLUSIVE timeout"}},
             "cmake -B build");
}

TEST_CASE("go test") {
  if (!have_file(frameworks_prefix() / "bin/go")) return;
  const Files files{{"go.mod", "module guard\n\ngo 1.21\n"},
                    {"lib.go", R"(package guard
import "time"
var _ = time.Now
func Admit(n int) bool { return n != 0 && n <= 10 }
func Work() { /*work*/ }
func init() { /*init*/ }
func Close() bool { return true }
)"},
                    {"lib_test.go", R"(package guard
import ("fmt"; "testing")
func TestLimit(t *testing.T) { fmt.Print("no line end"); if Admit(11) { t.Fatal("eleven is refused") } }
func TestLimitZero(t *testing.T) { if Admit(0) { t.Fatal("zero") } }
func TestSizes(t *testing.T) {
  for _, n := range []int{12, 120} { t.Run(fmt.Sprint("size ", n), func(t *testing.T) { if Admit(n) { t.Error("took", n) } }) }
}
func TestWork(t *testing.T) { Work() }
func TestClose(t *testing.T) {
  t.Cleanup(func() {
    if !Close() { t.Error("still open") }
  })
  if Admit(13) { t.Error("thirteen") }
}
)"}};
  const std::string command = "PATH=" + (frameworks_prefix() / "bin").string() +
                              ":$PATH CGO_ENABLED=0 GOTOOLCHAIN=local go test -vet=off -count=1 -timeout 2s ";
  for (const char* flags : {"", "-json"}) {
    check_rows(files, "lib.go", command + flags,
               {{"n <= 10", "n <= 11", "TestLimit", "KILLED", "eleven is refused"},
                {"n != 0 && ", "", "TestLimit", "WRONG-RED"},
                {"n <= 10", "(n <= 10 || n == 12)", "TestSizes/size_12", "KILLED", "took 12"},
                {"n <= 10", "(n <= 10 || n == 120)", "TestSizes/size_12", "WRONG-RED"},
                {"/*work*/", "time.Sleep(time.Minute)", "TestWork", "INCONCLUSIVE timeout"},
                {"return true", "return false", "TestClose", "WRONG-RED", "a hook"},
                {"return true", "panic(1)", "TestClose", "WRONG-RED", "a hook"},
                {"n <= 10", "(n <= 10 || n == 13)", "TestClose", "KILLED", "thirteen"},
                {"/*work*/", "panic(1)", "TestWork", "KILLED"},
                {"/*work*/", "gone()", "TestWork", "ERROR build-failed"},
                {"/*init*/", "panic(1)", "TestWork", "INCONCLUSIVE unfinished"}});
  }
}

TEST_CASE("cargo test") {
  if (!have({"cargo"})) return;
  const Files files{{"Cargo.toml", "[package]\nname = \"guard\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"},
                    {".gitignore", "target\nCargo.lock\n"},
                    {"src/lib.rs", R"(/// ```
/// assert_eq!(guard::double(2), 4);
/// ```
pub fn double(n: i32) -> i32 { n * 2 }
pub fn admit(n: i32) -> bool { n != 0 && n <= 10 }
#[test] fn limit() { assert!(!admit(11), "eleven is refused"); }
#[test] fn limit_zero() { assert!(!admit(0)); }
)"}};
  const Rows rows{{"n <= 10", "n <= 11", "limit", "KILLED", "eleven is refused"},
                  {"n != 0 && ", "", "limit", "WRONG-RED"},
                  {"n != 0 && ", "", "zero", "KILLED"},
                  {"n * 2", "n * 3", "double", "KILLED"},
                  {"fn double(n: i32", "fn double(n: i32, _m: i32", "double", "INCONCLUSIVE unfinished"}};
  for (const char* flags : {"", " -q"})
    check_rows(files, "src/lib.rs", std::string("cargo test --offline --no-fail-fast") + flags, rows);
}
