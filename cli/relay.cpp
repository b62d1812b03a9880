#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <thread>

#include "cli/commands.hpp"
#include "relay/control/serve.hpp"

namespace reproof::cli {
namespace {

std::optional<relay::ProxyOptions> first_proxy(const Arguments& arguments) {
  const auto upstream = arguments.text("--upstream");
  if (!upstream) {
    const bool describes_proxy = arguments.has("--protocol") || arguments.has("--listen") ||
                                 arguments.has("--name") || arguments.has("--direct-clients");
    if (arguments.has("--control") && !describes_proxy) return std::nullopt;
    throw Error("give --upstream HOST:PORT, or only --control HOST:PORT to make proxies through the API");
  }
  relay::ProxyOptions proxy{.upstream = *upstream};
  proxy.direct_clients = arguments.has("--direct-clients");
  proxy.name = arguments.text("--name").value_or(proxy.name);
  proxy.listen = arguments.text("--listen").value_or(proxy.listen);
  if (const auto protocol = arguments.text("--protocol")) proxy.protocol = relay::parse_protocol(*protocol);
  return proxy;
}

/// A connection takes two descriptors, and the usual soft limit is 1024.
void allow_many_connections() {
  rlimit files{};
  if (::getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);
}

/// A test that is killed cannot stop its relay, but its pipes close. The parent-death signal would come too
/// early, when the thread that started the relay ends.
void stop_at_end_of_input() {
  std::thread([] {
    char ignored = 0;
    while (true) {
      const ssize_t got = ::read(STDIN_FILENO, &ignored, 1);
      if (got == 0 || (got < 0 && errno != EINTR)) break;
    }
    ::kill(::getpid(), SIGTERM);
  }).detach();
}

ExitCode run_relay(const Arguments& arguments) {
  relay::ServeOptions options{.proxy = first_proxy(arguments)};
  options.control = arguments.text("--control").value_or(options.control);
  options.on_ready = [&](const std::string& line) {
    std::puts(line.c_str());
    std::fflush(stdout);
    if (arguments.has("--watch-stdin")) stop_at_end_of_input();
  };
  options.on_warning = [](const std::string& text) {
    std::fprintf(stderr, "reproof: warning: %s\n", text.c_str());
  };
  // A suite may close the pipes once it has read the ready line.
  std::signal(SIGPIPE, SIG_IGN);
  allow_many_connections();
  relay::serve(options);
  return ExitCode::Ok;
}

}  // namespace

Subcommand relay_command() {
  return {
      .name = "relay",
      .summary = "Relay TCP to a server, and count, hold or break its frames on request",
      .options = {{"--upstream", "HOST:PORT", "The real server"},
                  {"--protocol",
                   "NAME",
                   "nats, mongodb, redis, postgres, http, lines or raw (the default)",
                   false,
                   {"nats", "mongodb", "redis", "postgres", "http", "lines", "raw"}},
                  {"--listen", "HOST:PORT", "Where clients connect (default: a free loopback port)"},
                  {"--control", "HOST:PORT", "Where the HTTP API listens (default: a free loopback port)"},
                  {"--name", "NAME", "The proxy's name in the API and in wire evidence (default: default)"},
                  {"--direct-clients", "",
                   "Count on when the server advertises other addresses: no client follows them"},
                  {"--watch-stdin", "", "End when standard input does, as it does if the test is killed"}},
      .run = run_relay};
}

}  // namespace reproof::cli
