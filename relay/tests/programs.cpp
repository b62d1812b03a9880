#include "relay/tests/programs.hpp"

#include <csignal>
#include <cstdlib>
#include <iostream>

#include "relay/tests/sockets.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "testing/locations.hpp"

namespace reproof::relay::test {
namespace {

/// Where scripts/setup installs from npm.
fs::path node_modules() {
  const std::string data_home = environment_variable("XDG_DATA_HOME");
  return fs::path(data_home.empty() ? environment_variable("HOME") + "/.local/share" : data_home) /
         "reproof/node/node_modules";
}

bool report_missing(const std::string& name) {
  const std::string message = name + " is not installed. Run scripts/setup";
  if (environment_variable("REPROOF_REQUIRE_ALL") == "1") throw Error(message);
  std::cout << "not run: " << message << '\n';
  return false;
}

}  // namespace

bool have(const std::vector<std::string>& programs) {
  for (const std::string& program : programs) {
    if (!find_program(program)) return report_missing(program);
  }
  return true;
}

bool have_npm_package(const std::string& name) {
  return have({"node"}) && (fs::exists(node_modules() / name) || report_missing(name));
}

Command node_script(const std::string& name, const std::vector<std::string>& arguments) {
  Command command{.argv = {"node", testing::source_dir() / "relay/tests/node" / name},
                  .environment = {{"NODE_PATH", node_modules()}}};
  command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
  return command;
}

std::string output_of(const Command& command) {
  const Captured result = capture(command);
  if (!result.status.success()) {
    throw Error(command.argv.front() + ": " + result.status.describe() + "\n" + result.output +
                result.errors);
  }
  return result.output;
}

FixedPortServer::FixedPortServer(const std::function<Command(const std::string&)>& command,
                                 std::string_view ready) {
  for (int attempt = 1;; ++attempt) {
    port_ = std::to_string(Server().port());
    child_ = std::make_unique<smoke::Child>(command(port_));
    if (child_->wait_for_line(ready)) return;
    if (attempt == 3) throw Error("the server did not start: " + child_->describe());
  }
}

FixedPortServer::~FixedPortServer() {
  child_->signal(SIGINT);
  child_->wait_for_exit();
}

}  // namespace reproof::relay::test
