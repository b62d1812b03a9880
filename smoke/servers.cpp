#include "smoke/servers.hpp"

#include <cstdlib>
#include <iostream>

#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/number.hpp"

namespace reproof::smoke {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr const char* mongod_missing =
    "mongod is not installed. Put it on PATH, or install micromamba and run scripts/setup";

std::string loopback_at(std::uint16_t port) { return std::string(loopback) + ":" + std::to_string(port); }

std::optional<fs::path> find_mongod() {
  if (auto on_path = find_program("mongod")) return on_path;
  const std::string data_home = environment_variable("XDG_DATA_HOME");
  const fs::path installed =
      fs::path(data_home.empty() ? environment_variable("HOME") + "/.local/share" : data_home) /
      "reproof/mongodb/bin/mongod";
  std::error_code absent;
  return fs::is_regular_file(installed, absent) ? std::optional(installed) : std::nullopt;
}

Command nats_command(const fs::path& data) {
  if (!find_program("nats-server")) throw Error("nats-server is not installed. Run scripts/setup");
  return {.argv = {"nats-server", "--addr", loopback, "--port", "-1", "--jetstream", "--store_dir",
                   data.string()}};
}

Command mongod_command(const fs::path& data) {
  const auto program = find_mongod();
  if (!program) throw Error(mongod_missing);
  // The default journal reserves 200 MB at start.
  return {.argv = {program->string(), "--bind_ip", loopback, "--port", "0", "--nounixsocket", "--dbpath",
                   data.string(), "--wiredTigerCacheSizeGB", "0.25", "--wiredTigerEngineConfigString",
                   "log=(file_max=4MB,prealloc=false)", "--setParameter",
                   "diagnosticDataCollectionEnabled=false"}};
}

std::uint16_t port_after(std::string_view label, const std::string& line) {
  std::uint16_t port = 0;
  if (const size_t at = line.find(label); at != std::string::npos) {
    port = leading_number<std::uint16_t>(line.substr(at + label.size())).value_or(0);
  }
  if (port == 0) throw Error("the server named no port in: " + line);
  return port;
}

}  // namespace

// The server picks its own port: one that was found free beforehand may be taken by the time it binds.
Server::Server(const Recipe& recipe)
    : child_(recipe.command(data_.path())),
      port_(port_after(recipe.before_port, child_.await_ready(recipe.listening))) {
  child_.await_ready(recipe.ready);
}

std::string Server::address() const { return loopback_at(port_); }

NatsServer::NatsServer()
    : Server({.command = nats_command,
              .listening = "Listening for client connections",
              .before_port = "127.0.0.1:",
              .ready = "Server is ready"}) {}

std::string NatsServer::url_at(std::uint16_t port) { return "nats://" + loopback_at(port); }

Mongod::Mongod()
    : Server({.command = mongod_command,
              .listening = "Waiting for connections",
              .before_port = "\"port\":",
              .ready = "Waiting for connections"}) {}

bool Mongod::available() {
  if (find_mongod()) return true;
  if (environment_variable("REPROOF_REQUIRE_ALL") == "1") throw Error(mongod_missing);
  std::cout << "not run: " << mongod_missing << '\n' << std::flush;
  return false;
}

std::string Mongod::url_at(std::uint16_t port) {
  return "mongodb://" + loopback_at(port) + "/?directConnection=true&retryWrites=false&retryReads=false";
}

}  // namespace reproof::smoke
