#include "support/process.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "support/process_tree.hpp"
#include "support/temp_dir.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace std::chrono_literals;

TEST_CASE("an exit code and a signal of the same number differ") {
  CHECK(capture(shell("exit 9")).status == ExitStatus{.code = 9});
  CHECK(capture(shell("kill -9 $$")).status == ExitStatus{.signal = 9});
}

TEST_CASE("a child gets its folder, environment and two streams") {
  const TempDir folder;
  Command command = shell("pwd; echo $GREETING >&2", folder.path());
  command.environment["GREETING"] = "hello";
  const Captured result = capture(command);
  CHECK(result.output == folder.path().string() + "\n");
  CHECK(result.errors == "hello\n");
}

TEST_CASE("a child inherits no stray descriptor and no ignored signal") {
  const Descriptor stray(::fcntl(STDERR_FILENO, F_DUPFD, 50));
  CHECK(capture(shell("[ -e /proc/self/fd/" + std::to_string(stray.get()) + " ]")).status.code == 1);
  const auto previous = std::signal(SIGPIPE, SIG_IGN);
  const Captured result = capture(shell("kill -PIPE $$"));
  std::signal(SIGPIPE, previous);
  CHECK(result.status.signal == SIGPIPE);
}

TEST_CASE("a failed launch names the cause and leaves no zombie") {
  CHECK_THROWS_WITH(capture({.argv = {"no-such-program"}}), Has("no-such-program: not found"));
  CHECK_THROWS_WITH(capture({.argv = {"/dev/null"}}), Has("Permission denied"));
  CHECK_THROWS_WITH(capture(shell("true", "/absent")), Has("/absent"));
  CHECK(children_of(::getpid()).empty());
}

TEST_CASE("dropping a process ends its whole group") {
  Pipe pipe = make_pipe();
  std::string output;
  {
    Process child(shell("sleep 60 & echo ready; wait"), {.output = pipe.write.get()});
    pipe.write.close();
    REQUIRE(wait_readable(pipe.read.get(), 30s));
    CHECK_FALSE(child.wait_for(1ms));
    CHECK(descendants_of(::getpid()).size() == 2);
    CHECK(proportional_memory(descendants_of(::getpid())) > 1024);
    CHECK(resident_memory(descendants_of(::getpid())) < 1 << 30);
  }
  CHECK(read_all(pipe.read.get(), output));
  CHECK(output == "ready\n");
}

TEST_CASE("a capture that outlasts its limit throws") {
  CHECK_THROWS_WITH(capture(shell("sleep 60"), 20ms), Has("did not end within 20 ms"));
}
