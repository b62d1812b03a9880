// Real servers, and their own command-line clients.

#include <pwd.h>
#include <unistd.h>

#include "relay/protocols/redis_commands.hpp"
#include "relay/relay.hpp"
#include "relay/scanning.hpp"
#include "relay/tests/programs.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::relay;
using namespace reproof::relay::test;

namespace {

/// Debian keeps the server's programs off PATH.
std::string postgres_program(const std::string& name) {
  std::error_code absent;
  for (const auto& version : fs::directory_iterator("/usr/lib/postgresql", absent)) {
    if (fs::exists(version.path() / "bin/postgres")) return version.path() / "bin" / name;
  }
  return name;
}

/// PostgreSQL refuses to run as root.
Command as_owner_of(const fs::path& folder, std::vector<std::string> argv) {
  if (::geteuid() == 0) {
    const passwd* nobody = ::getpwnam("nobody");
    REQUIRE(nobody != nullptr);
    REQUIRE(::chown(folder.c_str(), nobody->pw_uid, nobody->pw_gid) == 0);
    argv.insert(argv.begin(), {"setpriv", "--reuid", std::to_string(nobody->pw_uid), "--regid",
                               std::to_string(nobody->pw_gid), "--clear-groups"});
  }
  return {.argv = std::move(argv), .directory = folder, .environment = {{"LC_ALL", "C"}}};
}

std::vector<std::string> summary(const RuleStatus& status) {
  std::vector<std::string> lines;
  lines.reserve(status.frames.size());
  for (const Frame& frame : status.frames) lines.push_back(frame.verb + " " + frame.subject);
  return lines;
}

}  // namespace

TEST_CASE("redis-server with redis-cli and redis-benchmark") {
  if (!have({"redis-server", "redis-cli", "redis-benchmark"})) return;
  const smoke::Scratch data;
  const FixedPortServer redis(
      [&](const std::string& port) {
        return Command{.argv = {"redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""},
                       .directory = data.path()};
      },
      "Ready to accept");
  Relay relay({.protocol = Protocol::Redis, .upstream = redis.address()});
  const auto run = [&](const std::string& program, const std::string& arguments) {
    return output_of(shell(program + " -p " + std::to_string(relay.port()) + " " + arguments));
  };

  relay.arm({.name = "twice", .action = Action::Duplicate, .verb = "INCR", .subject = "n"});
  CHECK(run("redis-cli", "incr n") == "1\n");
  CHECK(smoke::wait_until([&] { return run("redis-cli", "get n") == "2\n"; }));

  relay.arm({.name = "sets", .verb = "SET", .subject = "key:*"});
  run("redis-benchmark", "-t set,lrange_100 -n 640 -c 4 -P 16 -d 1000 -q");
  CHECK(relay.disarm("sets").matched == 640);

  // The reply to COMMAND is the largest and most deeply nested, in both versions of the protocol.
  for (const std::string version : {"", "-3 "}) {
    relay.arm({.name = "large", .direction = Direction::Downstream});
    CHECK(run("redis-cli", version + "command").size() > 10'000);
    CHECK(relay.disarm("large").matched == (version.empty() ? 1 : 2));
  }
  CHECK(relay.warnings().empty());

  // Each word is its own number, so that it can be a count of keys too.
  std::vector<std::string> commands{"XREAD COUNT 1 STREAMS a b 0 0", "XREADGROUP GROUP streams c STREAMS a >",
                                    "OBJECT ENCODING a", "XGROUP DESTROY a g", "MEMORY USAGE a"};
  const std::string names = run("redis-cli", "command list");
  for (const std::string_view name : split_lines(names)) {
    if (contains(name, "|")) continue;
    std::string command(name);
    std::ranges::transform(command, command.begin(), ascii_upper);
    CAPTURE(command);
    REQUIRE(find_redis_command(command) != nullptr);
    for (int word = 1; word <= 8; ++word) commands.push_back(command += " " + std::to_string(word));
  }
  write_file(data.path() / "asked", "COMMAND GETKEYS " + join(commands, "\nCOMMAND GETKEYS ") + "\n");
  const std::string answers = run("redis-cli", "--csv < " + shell_quote((data.path() / "asked").string()));
  const std::vector<std::string_view> keys = split_lines(answers);
  REQUIRE(keys.size() == commands.size());
  size_t compared = 0;
  for (size_t n = 0; n < keys.size(); ++n) {
    if (!keys[n].starts_with('"')) continue;
    const std::vector<std::string_view> words = redis_words(commands[n]);
    const std::vector<std::string_view> ours = keys_of(*find_redis_command(words[0]), words);
    CAPTURE(commands[n]);
    CHECK(join({ours.begin(), ours.end()}, ",") == replace_all(keys[n], "\"", ""));
    ++compared;
  }
  CHECK(compared > 500);
}

TEST_CASE("PostgreSQL with psql and pgbench") {
  if (!have({postgres_program("postgres"), postgres_program("psql"), postgres_program("pgbench")})) return;
  const smoke::Scratch data;
  output_of(as_owner_of(data.path(),
                        {postgres_program("initdb"), "-D", "db", "-U", "me", "-A", "trust", "--no-sync"}));
  const FixedPortServer postgres(
      [&](const std::string& port) {
        return as_owner_of(data.path(), {postgres_program("postgres"), "-D", "db", "-F", "-h", "127.0.0.1",
                                         "-p", port, "-k", ""});
      },
      "ready to accept connections");
  Relay relay({.protocol = Protocol::Postgres, .upstream = postgres.address()});
  const std::string url = "postgresql://me@" + relay.address() + "/postgres?sslmode=prefer";
  const auto psql = [&](const std::string& sql) {
    return Command{.argv = {postgres_program("psql"), "-XAtq", "-c", sql, url}};
  };

  relay.arm({.name = "ssl", .verb = "SSLRequest"});
  relay.arm({.name = "rows", .verb = "DataRow"});
  relay.arm({.name = "copied", .verb = "CopyData"});
  output_of(
      psql("CREATE TABLE t (n int); SELECT generate_series(1, 5000); COPY (VALUES (1), (2)) TO STDOUT"));
  CHECK(relay.disarm("ssl").matched == 1);
  CHECK(relay.disarm("rows").matched == 5000);
  CHECK(relay.disarm("copied").matched == 2);

  write_file(data.path() / "insert.sql", "INSERT INTO t VALUES (1)");
  relay.arm({.name = "parsed", .verb = "Parse", .subject = "INSERT *"});
  relay.arm({.name = "executed", .verb = "Execute", .subject = "INSERT *"});
  output_of({.argv = {postgres_program("pgbench"), "-n", "-M", "prepared", "-t", "20", "-f",
                      data.path() / "insert.sql", url}});
  CHECK(relay.disarm("parsed").matched == 1);
  CHECK(relay.disarm("executed").matched == 20);

  relay.arm({.name = "cut", .action = Action::Close, .verb = "Query", .subject = "DELETE *"});
  CHECK_THROWS_WITH(output_of(psql("DELETE FROM t")), Has("exit 2"));
  CHECK(output_of(psql("SELECT count(*) FROM t")) == "20\n");
  CHECK(relay.warnings().empty());
}

TEST_CASE("Node's HTTP server with curl, on one connection") {
  if (!have({"node", "curl"})) return;
  smoke::Child node(node_script("http_server.cjs"));
  const std::string port = replace_all(node.await_ready("port "), "port ", "");
  Relay relay({.protocol = Protocol::Http, .upstream = "127.0.0.1:" + port});
  const smoke::Scratch files;
  const std::string upload(20 << 20, 'u');
  write_file(files.path() / "upload", upload);

  relay.arm({.name = "all"});
  const std::string streamed = "-H 'Transfer-Encoding: chunked' -H 'Expect: 100-continue'";
  const std::vector<std::string> requests{"URL/chunked", "--head --output /dev/null URL/sized", "URL/empty",
                                          streamed + " --upload-file upload --output echoed URL/echo",
                                          "'URL/sized?x=1'"};
  const std::string line = "curl -qsS --noproxy '*' " + join(requests, " --next --noproxy '*' ");
  CHECK(output_of(shell(replace_all(line, "URL", "http://" + relay.address()), files.path())) ==
        "one\nHTTP/1.1 500 only a body\r\n\r\nsized\n");
  CHECK((read_file(files.path() / "echoed") == upload));

  const RuleStatus all = relay.disarm("all");
  CHECK(summary(all) == std::vector<std::string>{"GET /chunked", "200 /chunked", "HEAD /sized", "200 /sized",
                                                 "GET /empty", "204 /empty", "PUT /echo", "100 /echo",
                                                 "200 /echo", "GET /sized", "200 /sized"});
  CHECK(all.frames.back().connection == 1);
}
