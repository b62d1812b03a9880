#include "relay/net/explored_run.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <list>
#include <set>
#include <thread>

#include "relay/explore/director.hpp"
#include "relay/net/explore_channel.hpp"
#include "relay/net/proxy.hpp"
#include "relay/scanning.hpp"
#include "support/files.hpp"
#include "support/process_tree.hpp"
#include "support/text.hpp"

namespace reproof::relay {
namespace {

/// The bits of an id that a relay chooses. The rest tell the relays apart.
constexpr unsigned own_id_bits = 48;

/// Whether a thread of some descendant runs, or waits only for a processor or a disk.
bool any_descendant_works() {
  for (const pid_t process : descendants_of(::getpid())) {
    std::error_code gone;
    for (fs::directory_iterator task(fmt::format("/proc/{}/task", process), gone), end; task != end;
         task.increment(gone)) {
      const std::string status = try_read_file(task->path() / "stat").value_or("");
      const size_t name_end = status.rfind(") ");
      if (name_end != npos && contains("RD", status.substr(name_end + 2, 1))) return true;
    }
  }
  return false;
}

int threads_per_core() {
  constexpr double most = 10;
  double load = 0;
  if (::getloadavg(&load, 1) != 1) return 1;
  return static_cast<int>(std::clamp(load / std::max(std::thread::hardware_concurrency(), 1U), 1.0, most));
}

}  // namespace

void validate(const Upstream& upstream) {
  if (upstream.protocol == Protocol::Raw)
    throw Error("raw streams have no requests to explore; give the server's protocol");
  Address::parse(upstream.address, "the upstream");
}

class ExploredRun::State {
 public:
  State(const explore::Schedule& schedule, const std::vector<Upstream>& upstreams, const fs::path& folder)
      : director_(schedule, any_descendant_works, threads_per_core()),
        address_(folder),
        acceptor_(loop_.context().io, address_.endpoint()),
        timer_(loop_.context().io) {
    ::fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
    variables[explore_dir_variable] = folder;
    for (const Upstream& upstream : upstreams) {
      const ProxyOptions options{.protocol = upstream.protocol, .upstream = upstream.address};
      const auto [own_end, proxy_end] = ExploreChannel::pair(loop_.context().io);
      add_agent(own_end);
      Proxy& proxy = proxies_.emplace_back(
          loop_, options, [this](const std::string& warning) { director_.note_blind(warning); }, proxy_end);
      proxy.enable(true);
      proxy.arm({.name = "explore", .action = Action::Explore, .keep = 0});
      const std::string port = std::to_string(proxy.listen().port);
      variables.emplace("REPROOF_RELAY_PORT", port);
      variables[fmt::format("REPROOF_RELAY_PORT_{}", proxies_.size())] = port;
    }
    accept();
    thread_ = std::jthread([this] { loop_.run(); });
  }

  ~State() {
    stop();
    ::unlink(address_.endpoint().path().c_str());
  }

  explore::Trace finish() {
    stop();
    // What the command did last may not have been noticed yet.
    loop_.context().io.restart();
    for (int n = 0; n < 100 && loop_.context().io.poll() > 0; ++n) continue;
    return director_.trace();
  }

  Environment variables;

 private:
  struct Agent {
    std::shared_ptr<ExploreChannel> channel;
    std::set<std::uint64_t> connections;
  };

  void stop() {
    loop_.stop();
    if (thread_.joinable()) thread_.join();
  }

  void accept() {
    acceptor_.async_accept([this](ErrorCode error, Local::socket socket) {
      if (error) return director_.note_blind("the director cannot accept relays: " + error.message());
      add_agent(std::make_shared<ExploreChannel>(std::move(socket)));
      accept();
    });
  }

  void add_agent(std::shared_ptr<ExploreChannel> channel) {
    const size_t agent = agents_.size();
    agents_.push_back({std::move(channel)});
    agents_.back().channel->start({.on_line = [this, agent](std::string_view line) { hear(agent, line); },
                                   .on_pause = [this] { advance(); },
                                   .on_end = [this, agent] { lose(agent); }});
  }

  void hear(size_t agent, std::string_view line) {
    const Time now = Time::clock::now();
    const auto take_id = [&] { return std::uint64_t{agent} << own_id_bits | take_number(line); };
    const std::string_view kind = take_word(line);
    if (kind == "blind") return director_.note_blind(std::string(trim(line)));
    const std::uint64_t id = take_id();
    if (kind == "answered") director_.answer(id, now);
    if (kind == "closed" && agents_[agent].connections.erase(id) > 0) director_.close(id, now);
    if (kind != "request") return;
    const std::uint64_t connection = take_id();
    agents_[agent].connections.insert(connection);
    director_.arrive(id, connection, decode_request(line), now);
  }

  void lose(size_t agent) {
    for (const std::uint64_t connection : agents_[agent].connections)
      director_.close(connection, Time::clock::now());
    advance();
  }

  void advance() {
    Moment moment{Time::clock::now()};
    for (const auto& [request, fault] : director_.advance(moment)) {
      const std::uint64_t own_id = request & ((std::uint64_t{1} << own_id_bits) - 1);
      agents_.at(request >> own_id_bits).channel->send(fmt::format("{} {}", own_id, static_cast<int>(fault)));
    }
    if (moment.wake >= timer_due_) return;
    timer_.expires_at(timer_due_ = moment.wake);
    timer_.async_wait([this](ErrorCode cancelled) {
      if (cancelled) return;
      timer_due_ = never;
      advance();
    });
  }

  Loop loop_;
  explore::Director director_;
  DirectorAddress address_;
  Local::acceptor acceptor_;
  asio::steady_timer timer_;
  Time timer_due_ = never;
  std::vector<Agent> agents_;
  std::list<Proxy> proxies_;
  std::jthread thread_;
};

ExploredRun::ExploredRun(const explore::Schedule& schedule, const std::vector<Upstream>& upstreams,
                         const fs::path& folder)
    : state_(std::make_unique<State>(schedule, upstreams, folder)) {}

ExploredRun::~ExploredRun() = default;

const Environment& ExploredRun::variables() const { return state_->variables; }

explore::Trace ExploredRun::finish() { return state_->finish(); }

}  // namespace reproof::relay
