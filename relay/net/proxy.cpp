#include "relay/net/proxy.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include "relay/net/explore_agent.hpp"
#include "relay/net/link.hpp"
#include "relay/net/listener.hpp"
#include "support/environment.hpp"

namespace reproof::relay {
namespace {

constexpr std::uint64_t all_frames = UINT64_MAX;
constexpr const char* paused_fault = "a full buffer has stopped the relay reading";

template <class Writer>
std::optional<Writer> wire_file(const std::string& proxy) {
  const char* dir = std::getenv(wire_dir_variable);
  if (dir == nullptr || *dir == '\0') return std::nullopt;
  return Writer(dir, proxy);
}

void require_reliable(const std::string& rule, const std::string& fault) {
  if (!fault.empty()) throw UnreliableCount(fmt::format("rule \"{}\" has no count: {}", rule, fault));
}

}  // namespace

class Proxy::State final : public LinkHost {
 public:
  /// Cancelling the timer ends the wait.
  struct Waiter {
    std::string rule;
    std::uint64_t count;
    std::weak_ptr<asio::steady_timer> timer;

    void wake() const {
      if (const auto pending = timer.lock()) pending->cancel();
    }
  };

  State(Loop& owner, const ProxyOptions& options, WarningHandler handler)
      : loop(owner),
        name(options.name),
        protocol(options.protocol),
        direct_clients(options.direct_clients),
        requested(Address::parse(options.listen, "the listen address")),
        listen(requested),
        upstream(Address::parse(options.upstream, "the upstream")),
        rule_set(protocol, wire_file<WireWriter>(options.name), wire_file<TimelineWriter>(options.name)),
        on_warning(std::move(handler)) {}

  // NOLINTNEXTLINE(bugprone-exception-escape): cancelling a timer is declared to throw, but cannot fail.
  ~State() {
    drop_links();
    for (const Waiter& waiter : waiters) waiter.wake();
  }

  /// A proxy that connected to itself would do so until it ran out of descriptors.
  [[nodiscard]] bool listens_for(const Address& target) const {
    const auto is_local = [](const std::string& host) {
      return host == "localhost" || host == "127.0.0.1" || host == "0.0.0.0" || host == "::";
    };
    return target.port == listen.port &&
           (target.host == listen.host || (is_local(target.host) && is_local(listen.host)));
  }

  RuleSet& rules() override { return rule_set; }
  Random& random() override { return generator; }
  void forget(std::uint64_t link) override {
    if (agent) agent->forget(link);
    links.erase(link);
  }

  void after_arrival() override {
    rule_set.flush();
    for (const Window& window : rule_set.windows()) {
      if (agent && window.rule.action == Action::Explore && !window.unreliable.empty())
        agent->note_blind(window.unreliable);
    }
    for (; on_warning && reported < rule_set.warnings().size(); ++reported) {
      on_warning(rule_set.warnings()[reported]);
    }
    std::erase_if(waiters, [&](const Waiter& waiter) {
      const Window* window = rule_set.find(waiter.rule);
      const bool over = window == nullptr || window->matched >= waiter.count || !window->unreliable.empty();
      if (over) waiter.wake();
      return over || waiter.timer.expired();
    });
  }

  void accept(Socket client) {
    const auto link = std::make_shared<Link>(loop.context(), *this, ++accepted, protocol, std::move(client));
    links[accepted] = link;
    if (agent) agent->adopt(accepted, link);
    link->set_toxics(toxics);
    link->connect(upstream);
  }

  /// A link may end, and so leave the map, while it is visited.
  template <typename Visit>
  void for_each_link(Visit visit) {
    for (auto next = links.begin(); next != links.end();) {
      const std::shared_ptr<Link> link = (next++)->second;
      visit(*link);
    }
  }

  void drop_links() {
    for_each_link([](Link& link) { link.drop(); });
  }

  /// What was sent before a call is thus judged before it, whichever the event loop noticed first.
  void catch_up() {
    if (listener && !listener->accept_waiting()) {
      rule_set.note_uncounted("the relay cannot accept connections (out of file descriptors?)");
      after_arrival();
    }
    for_each_link([](Link& link) { link.catch_up(); });
  }

  std::vector<std::uint64_t> held_by(const Window& window) {
    std::vector<std::uint64_t> sequences;
    for_each_link([&](Link& link) {
      for (const Direction direction : both_directions) link.outbox(direction).list_held(window, sequences);
    });
    return sequences;
  }

  RuleStatus status_of(const Window& window) {
    RuleStatus status{.matched = window.matched,
                      .held = held_by(window).size(),
                      .seen = rule_set.frames() - window.opened_at,
                      .frames = window.kept};
    for_each_link([&](Link& link) {
      for (const Direction direction : both_directions) {
        status.paused = status.paused || (window.covers(direction) && link.paused(direction));
      }
    });
    return status;
  }

  /// Nothing moves until the links advance.
  std::uint64_t open_gates(const Window& window, std::uint64_t oldest) {
    std::vector<std::uint64_t> held = held_by(window);
    std::uint64_t through = all_frames;
    if (oldest <= held.size()) {
      std::ranges::sort(held);
      held.resize(oldest);
      through = held.empty() ? 0 : held.back();
    }
    const Time now = Time::clock::now();
    for (const std::uint64_t sequence : held) rule_set.note_released(sequence, now);
    for_each_link([&](Link& link) {
      for (const Direction direction : both_directions) link.outbox(direction).release(window, through);
    });
    return held.size();
  }

  void advance_links() {
    after_arrival();
    for_each_link([](Link& link) { link.advance(); });
  }

  Loop& loop;
  std::string name;
  Protocol protocol;
  bool direct_clients;
  Address requested;
  Address listen;
  Address upstream;
  RuleSet rule_set;
  WarningHandler on_warning;
  size_t reported = 0;
  std::vector<Toxic> toxics;
  Random generator{std::random_device()()};
  std::optional<ExploreAgent> agent;
  std::optional<Listener> listener;
  std::uint64_t accepted = 0;
  std::map<std::uint64_t, std::shared_ptr<Link>> links;
  std::vector<Waiter> waiters;
};

Proxy::Proxy(Loop& loop, const ProxyOptions& options, WarningHandler on_warning,
             std::shared_ptr<ExploreChannel> director)
    : state_(std::make_unique<State>(loop, options, std::move(on_warning))) {
  const std::string folder = environment_variable(explore_dir_variable);
  if (!director && !folder.empty() && options.protocol != Protocol::Raw)
    director = ExploreChannel::connect(loop.context().io, folder);
  if (director) state_->agent.emplace(loop.context(), options.protocol, std::move(director));
}

Proxy::~Proxy() = default;

const std::string& Proxy::name() const { return state_->name; }
Protocol Proxy::protocol() const { return state_->protocol; }
const Address& Proxy::listen() const { return state_->listen; }
const Address& Proxy::upstream() const { return state_->upstream; }
bool Proxy::enabled() const { return state_->listener.has_value(); }
bool Proxy::direct_clients() const { return state_->direct_clients; }
const std::vector<Toxic>& Proxy::toxics() const { return state_->toxics; }

bool Proxy::listens_on(const Address& address) const {
  return address == state_->requested || address == state_->listen;
}

void Proxy::configure(const Address& listen, const Address& upstream, bool enabled) {
  State& state = *state_;
  state.catch_up();
  const bool moves = !listens_on(listen);
  if (moves || !enabled) state.listener.reset();
  if (moves || !enabled || upstream != state.upstream) state.drop_links();
  if (moves) state.requested = state.listen = listen;
  state.upstream = upstream;
  if (enabled && !state.listener) {
    state.listener.emplace(state.loop, state.listen,
                           [&state](Socket client) { state.accept(std::move(client)); });
    state.listen = state.listener->address();
    state.rule_set.set_harmless_addresses(
        {state.direct_clients ? "*" : state.listen.text(), Address{"localhost", state.listen.port}.text()});
  }
  if (enabled && state.listens_for(upstream)) {
    state.listener.reset();
    throw Error("the upstream " + upstream.text() + " is the proxy's own address");
  }
}

void Proxy::arm(const Rule& rule) {
  state_->catch_up();
  state_->rule_set.arm(rule, Time::clock::now());
  state_->advance_links();
}

std::vector<Rule> Proxy::rules() const {
  std::vector<Rule> rules;
  for (const Window& window : state_->rule_set.windows()) rules.push_back(window.rule);
  return rules;
}

RuleStatus Proxy::status(const std::string& rule, std::uint64_t awaited) {
  state_->catch_up();
  const Window& window = state_->rule_set.window(rule);
  require_reliable(rule, window.unreliable);
  RuleStatus status = state_->status_of(window);
  // A test must be able to watch its own hold fill the buffer.
  const bool met = awaited > 0 && status.matched >= awaited;
  if (status.paused && status.held == 0 && !met) require_reliable(rule, paused_fault);
  return status;
}

std::uint64_t Proxy::release(const std::string& rule, std::optional<std::uint64_t> oldest) {
  state_->catch_up();
  const std::uint64_t released =
      state_->open_gates(state_->rule_set.window(rule), oldest.value_or(all_frames));
  state_->advance_links();
  return released;
}

RuleStatus Proxy::disarm(const std::string& rule) {
  state_->catch_up();
  const Window& window = state_->rule_set.window(rule);
  RuleStatus status = state_->status_of(window);
  const std::string fault = window.unreliable.empty() && status.paused ? paused_fault : window.unreliable;
  if (status.paused) state_->rule_set.note_paused();
  state_->open_gates(window, all_frames);
  state_->rule_set.disarm(window, Time::clock::now());
  state_->advance_links();
  require_reliable(rule, fault);
  return status;
}

std::function<void()> Proxy::wait(const std::string& rule, std::uint64_t count,
                                  std::chrono::milliseconds limit, std::function<void()> done) {
  const auto timer =
      std::make_shared<asio::steady_timer>(state_->loop.context().io, std::min(limit, longest_wait));
  timer->async_wait([timer, done = std::move(done)](ErrorCode) { done(); });
  const State::Waiter waiter{rule, count, timer};
  state_->waiters.push_back(waiter);
  state_->after_arrival();
  return [waiter] { waiter.wake(); };
}

std::vector<Frame> Proxy::recent_frames() {
  state_->catch_up();
  return state_->rule_set.recent_frames();
}

std::vector<std::string> Proxy::warnings() {
  state_->catch_up();
  return state_->rule_set.warnings();
}

void Proxy::set_toxics(std::vector<Toxic> toxics) {
  state_->catch_up();
  state_->toxics = std::move(toxics);
  state_->for_each_link([&](Link& link) { link.set_toxics(state_->toxics); });
  state_->advance_links();
}

}  // namespace reproof::relay
