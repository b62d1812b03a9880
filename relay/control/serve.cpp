#include "relay/control/serve.hpp"

#include <fmt/format.h>

#include "relay/control/api.hpp"

namespace reproof::relay {

void serve(const ServeOptions& options) {
  Loop loop;
  loop.stop_on_signals();
  ControlApi api(loop, Address::parse(options.control, "the control address"), options.on_warning);
  std::string listen;
  if (const auto& first = options.proxy) {
    const Proxy& proxy = api.add_proxy({.name = first->name,
                                        .listen = Address::parse(first->listen, "the listen address"),
                                        .upstream = Address::parse(first->upstream, "the upstream"),
                                        .protocol = first->protocol,
                                        .direct_clients = first->direct_clients});
    listen = fmt::format(R"("listen":"{}",)", proxy.listen().text());
  }
  options.on_ready(fmt::format(R"({{{}"control":"{}"}})", listen, api.address().text()));
  loop.run();
}

}  // namespace reproof::relay
