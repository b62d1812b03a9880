#include "smoke/child.hpp"

#include <csignal>
#include <thread>

#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/process_tree.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::smoke;
using namespace std::chrono_literals;

TEST_CASE("a child's two streams are captured in order, and only finished lines count") {
  Child child(shell("echo one a; echo two a >&2; printf 'three a'; exit 3"));
  REQUIRE(child.wait_for_exit() == ExitStatus{.code = 3});
  CHECK(child.output() == "one a\ntwo a\nthree a");
  CHECK(child.lines_with(" a") == std::vector<std::string>{"one a", "two a"});
  CHECK_FALSE(child.running());
}

TEST_CASE("a readiness wait ends with the child, and says why") {
  Child child(shell("echo port in use; exit 7"));
  CHECK_THROWS_WITH(child.await_ready("listening", 24h), Has("exit 7") && Has("port in use"));
}

TEST_CASE("a wait for a line gives up on a silent child") {
  Child child(shell("exec sleep 600"));
  CHECK_FALSE(child.wait_for_line("never", 10ms));
  CHECK(child.running());
  CHECK(child.stop().signal == SIGTERM);
}

TEST_CASE("stop kills a child that ignores SIGTERM") {
  Child child(shell("trap '' TERM; echo ready; exec sleep 600"));
  child.await_ready("ready");
  CHECK(child.stop(10ms).signal == SIGKILL);
}

TEST_CASE("a flood neither blocks the child nor passes as its whole output") {
  Child child(shell("head -c 20000000 /dev/zero"));
  REQUIRE(child.wait_for_exit() == ExitStatus{});
  CHECK_THROWS_WITH(child.output(), Has("16 MiB"));
}

TEST_CASE("a child outlives the thread that started it") {
  std::optional<Child> child;
  std::thread([&] { child.emplace(shell("exec sleep 600")); }).join();
  CHECK(child->stop().signal == SIGTERM);
}

TEST_CASE("destruction ends grandchildren and removes the scratch folder") {
  const std::string mark = random_hex(8);
  fs::path folder;
  {
    const Scratch scratch;
    folder = scratch.path();
    write_file(folder / "a/b", "c");
    Child child({.argv = {"sh", "-c", "sleep 600 & echo ready; wait"}, .environment = {{"MARK", mark}}});
    child.await_ready("ready");
    REQUIRE(wait_until([&] { return processes_with_environment(mark).size() == 2; }));
  }
  CHECK_FALSE(fs::exists(folder));
  CHECK(wait_until([&] { return processes_with_environment(mark).empty(); }));
}

TEST_CASE("a smoke that is killed leaves no process or folder") {
  const int signal = GENERATE(SIGKILL, SIGTERM, SIGINT);
  const Scratch temp("it's a folder");
  Child smoke({.argv = {sibling_program("doomed_smoke")}, .environment = {{"TMPDIR", temp.path()}}});
  smoke.await_ready("ready");
  REQUIRE_FALSE(fs::is_empty(temp.path()));
  const std::string mark = "TMPDIR=" + temp.path().string();
  REQUIRE(processes_with_environment(mark).size() >= 4);

  smoke.signal(signal);
  CHECK(wait_until([&] { return processes_with_environment(mark).empty() && fs::is_empty(temp.path()); }));
}

TEST_CASE("waits and samplers look at least once, however late they are") {
  CHECK(wait_until([] { return true; }, 0ms));
  CHECK_FALSE(wait_until([] { return false; }, 1ms));
  int samples = 0;
  sample_until(Clock::now() - 1s, [&] { ++samples; });
  CHECK(samples == 1);
}
