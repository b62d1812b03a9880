#pragma once
// Other programs that the relay's tests need.

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "smoke/child.hpp"
#include "testing/installed.hpp"

namespace reproof::relay::test {

using testing::have;
using testing::have_npm_package;

/// Runs a script of tests/node.
Command node_script(const std::string& name, const std::vector<std::string>& arguments = {});

/// Its standard output. Throws unless it succeeds.
std::string output_of(const Command& command);

/// A server that cannot pick its own port. If another takes the port first, it is tried again on a new one.
class FixedPortServer {
 public:
  FixedPortServer(const std::function<Command(const std::string& port)>& command, std::string_view ready);
  FixedPortServer(const FixedPortServer&) = delete;
  FixedPortServer& operator=(const FixedPortServer&) = delete;
  /// Lets it shut down in order, since PostgreSQL would otherwise leave shared memory behind.
  ~FixedPortServer();

  [[nodiscard]] std::string address() const { return "127.0.0.1:" + port_; }

 private:
  std::string port_;
  std::unique_ptr<smoke::Child> child_;
};

}  // namespace reproof::relay::test
