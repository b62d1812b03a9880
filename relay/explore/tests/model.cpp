#include "relay/explore/tests/model.hpp"

#include <map>
#include <utility>

#include "relay/explore/director.hpp"

namespace reproof::explore::test {
namespace {

using Kind = Operation::Kind;
using relay::Time;

constexpr size_t key_count = 3;
constexpr int cut_off = -1;
constexpr Duration latency{100};

/// The server and the actors, without time.
struct World {
  explicit World(const Model& of)
      : model(&of), state(1 + of.actors.size()), next(of.actors.size()), values(next.size()) {
    state[0].resize(key_count);
  }

  [[nodiscard]] const std::vector<Operation>& operations(size_t actor) const {
    return model->actors[actor].operations;
  }
  [[nodiscard]] const Operation& operation(size_t actor) const { return operations(actor)[next[actor]]; }
  [[nodiscard]] bool is_done(size_t actor) const { return next[actor] == operations(actor).size(); }
  [[nodiscard]] bool is_blocked(size_t actor) const { return std::ranges::count(blocked, actor) > 0; }

  [[nodiscard]] bool can_send(size_t actor) const {
    return !is_done(actor) && !is_blocked(actor) &&
           (operation(actor).after == none || is_done(operation(actor).after));
  }

  void end_request(size_t actor, int reply, Fault fault) {
    state[1 + actor].push_back(fault == Fault::None ? reply : cut_off);
    if (fault != Fault::None) return;
    if (operation(actor).kind == Kind::Get) values[actor] = reply;
    ++next[actor];
    while (!is_done(actor) && operation(actor).kind == Kind::SetIfEven && values[actor] % 2 != 0)
      ++next[actor];
  }

  /// Returns the actors whose requests have ended.
  std::vector<size_t> deliver(size_t actor, Fault fault) {
    const Operation asked = operation(actor);
    int& stored = state[0][asked.key];
    std::vector<size_t> ended;
    if (asked.kind == Kind::Take) {
      blocked.push_back(actor);
    } else {
      if (fault != Fault::LostRequest && asked.kind != Kind::Get)
        stored = (asked.kind == Kind::Increment ? stored : values[actor]) + 1;
      end_request(actor, stored, fault);
      ended.push_back(actor);
    }
    for (const size_t waiting : std::vector(blocked)) {
      if (operation(waiting).key != asked.key || stored == 0) continue;
      end_request(waiting, --stored, Fault::None);
      std::erase(blocked, waiting);
      ended.push_back(waiting);
    }
    return ended;
  }

  const Model* model;
  State state;
  std::vector<size_t> next;
  std::vector<int> values;
  std::vector<size_t> blocked;
};

void visit_outcomes(const World& world, size_t faults, std::set<State>& outcomes) {
  bool goes_on = false;
  for (size_t actor = 0; actor < world.next.size(); ++actor) {
    if (!world.can_send(actor)) continue;
    goes_on = true;
    for (const Fault fault : {Fault::None, Fault::LostRequest, Fault::LostReply}) {
      if (fault != Fault::None && faults == 0) break;
      World after = world;
      after.deliver(actor, fault);
      visit_outcomes(after, faults - (fault == Fault::None ? 0 : 1), outcomes);
    }
  }
  if (!goes_on) outcomes.insert(world.state);
}

class Simulation {
 public:
  Simulation(const Model& model, const Schedule& schedule)
      : model_(model), world_(model), director_(schedule) {
    static int runs = 0;
    if (model.random_names) prefix_ = "id" + std::to_string(++runs) + ":";
    for (const Actor& actor : model.actors) clients_.push_back({.due = Time() + actor.start});
  }

  Simulated run() {
    for (Time now; now != relay::never;) {
      relay::Moment moment{now};
      for (size_t actor = 0; actor < clients_.size(); ++actor) step(actor, moment);
      for (const auto& [request, fault] : director_.advance(moment)) {
        const size_t actor = request % clients_.size();
        clients_[actor].cut = fault != Fault::None;
        for (const size_t ended : world_.deliver(actor, fault)) clients_[ended].due = now + latency;
        moment.reached(now + latency);
      }
      now = moment.wake;
    }
    return {director_.trace(), world_.state, longest_wait_};
  }

 private:
  struct Client {
    /// When its reply comes, or when it may send.
    Time due;
    Time sent;
    std::uint64_t request = 0;
    std::uint64_t connection = 0;
    bool cut = false;
  };

  void step(size_t actor, relay::Moment& moment) {
    Client& client = clients_[actor];
    if (client.due == relay::never || !moment.reached(client.due)) return;
    if (client.request != 0) {
      longest_wait_ = std::max(longest_wait_, std::chrono::duration_cast<Duration>(moment.now - client.sent));
      if (client.cut) director_.close(std::exchange(client.connection, 0), moment.now);
      director_.answer(std::exchange(client.request, 0), moment.now);
      if (model_.pooled && client.connection != 0) idle_.push_back(std::exchange(client.connection, 0));
      moment.reached(client.due = moment.now + latency);
    } else if (world_.can_send(actor)) {
      send(actor, moment.now);
    }
  }

  void send(size_t actor, Time now) {
    Client& client = clients_[actor];
    if (model_.multiplexed) client.connection = 1;
    if (client.connection == 0 && !idle_.empty()) {
      client.connection = idle_.back();
      idle_.pop_back();
    }
    if (client.connection == 0) client.connection = ++connections_;
    client.request = ++requests_ * clients_.size() + actor;
    client.due = relay::never;
    client.sent = now;
    const Operation& operation = world_.operation(actor);
    const std::map<Kind, std::string> verbs{
        {Kind::Get, "GET"}, {Kind::Increment, "INCR"}, {Kind::Take, "TAKE"}};
    const std::string key = prefix_ + static_cast<char>('a' + operation.key);
    Request request{.text = (verbs.contains(operation.kind) ? verbs.at(operation.kind) : "SET") + " " + key,
                    .may_block = operation.kind == Kind::Take};
    (operation.kind == Kind::Get ? request.footprint.reads : request.footprint.writes)
        .push_back(hash_of(key));
    director_.arrive(client.request, client.connection, std::move(request), now);
  }

  const Model& model_;
  World world_;
  Director director_;
  std::string prefix_;
  std::vector<Client> clients_;
  std::vector<std::uint64_t> idle_;
  std::uint64_t connections_ = 0;
  std::uint64_t requests_ = 0;
  Duration longest_wait_{0};
};

}  // namespace

Simulated simulate(const Model& model, const Schedule& schedule) { return Simulation(model, schedule).run(); }

std::set<State> all_outcomes(const Model& model, size_t max_faults) {
  std::set<State> outcomes;
  visit_outcomes(World(model), max_faults, outcomes);
  return outcomes;
}

}  // namespace reproof::explore::test
