#include "relay/tests/programs.hpp"

#include <csignal>

#include "relay/tests/sockets.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "testing/locations.hpp"

namespace reproof::relay::test {

Command node_script(const std::string& name, const std::vector<std::string>& arguments) {
  Command command{.argv = {"node", testing::source_dir() / "relay/tests/node" / name},
                  .environment = {{"NODE_PATH", testing::node_modules()}}};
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
