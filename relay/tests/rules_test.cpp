#include "relay/tests/samples.hpp"
#include "support/temp_dir.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::relay;
using namespace reproof::relay::test;
using namespace std::chrono_literals;

namespace {

/// A client's side of a conversation, on a clock that the test moves.
struct Talk {
  explicit Talk(Protocol protocol = Protocol::Lines, std::optional<WireWriter> wire = std::nullopt)
      : rules(protocol, std::move(wire)), conversation(1, protocol, rules) {}

  /// Both return what may now be sent to the server.
  std::string say(std::string_view bytes) {
    conversation.receive(Direction::Upstream, bytes, now);
    return after(0ms);
  }

  std::string after(std::chrono::milliseconds time) {
    Moment moment{now += time};
    const Offer offer = conversation.offer(Direction::Upstream, moment);
    std::string bytes(outbox().unsent(offer.position));
    outbox().consume(bytes.size());
    return bytes;
  }

  std::string release(const std::string& rule) {
    outbox().release(rules.window(rule), UINT64_MAX);
    return after(0ms);
  }

  Outbox& outbox() { return conversation.outbox(Direction::Upstream); }

  RuleSet rules;
  Conversation conversation;
  Time now;
};

std::uint64_t matches_in_sample(Protocol protocol, const std::string& verb) {
  Talk talk(protocol);
  talk.rules.arm({.name = "r", .verb = verb});
  for (const Turn& turn : sample_of(protocol).script)
    talk.conversation.receive(turn.direction, turn.bytes, {});
  return talk.rules.window("r").matched;
}

}  // namespace

TEST_CASE("in a pattern only the star is special") {
  CHECK(Pattern("$KV.leases.*").matches("$KV.leases.a.b"));
  CHECK(Pattern("*").matches(""));
  CHECK(Pattern("a*b*c").matches("abbcc"));
  CHECK_FALSE(Pattern("ab*ba").matches("aba"));
  CHECK_FALSE(Pattern("a.?").matches("a.b"));
  CHECK_FALSE(Pattern("a*").matches("b"));
  CHECK_FALSE(Pattern("").matches("a"));
}

TEST_CASE("a verb may be spelt as its protocol allows") {
  CHECK(matches_in_sample(Protocol::Nats, "pub") == 2);
  CHECK(matches_in_sample(Protocol::Redis, "get") == 2);
  CHECK(matches_in_sample(Protocol::Redis, "reply") == 9);
  CHECK(matches_in_sample(Protocol::Postgres, "Q") == 1);
  CHECK(matches_in_sample(Protocol::Postgres, "Query") == 1);
}

TEST_CASE("a limit ends the action but not the count") {
  Talk talk;
  talk.rules.arm({.name = "lose", .action = Action::Drop, .verb = "x", .limit = 2});
  CHECK(talk.say("x 1\ny\nx 2\nx 3\n") == "y\nx 3\n");
  CHECK(talk.rules.window("lose").matched == 3);
}

TEST_CASE("delays run from arrival and keep the order") {
  Talk talk;
  talk.rules.arm({.name = "slow", .action = Action::Delay, .verb = "x", .delay = 100ms});
  CHECK(talk.say("a\nx\nb\n") == "a\n");
  CHECK(talk.after(30ms).empty());
  CHECK(talk.say("x\n").empty());
  CHECK(talk.after(69ms).empty());
  CHECK(talk.after(1ms) == "x\nb\n");
  CHECK(talk.after(30ms) == "x\n");
}

TEST_CASE("a drop acts alone, and other actions combine") {
  Talk talk;
  talk.rules.arm({.name = "first", .action = Action::Hold, .limit = 1});
  talk.rules.arm({.name = "second", .action = Action::Hold});
  talk.rules.arm({.name = "twice", .action = Action::Duplicate});
  talk.rules.arm({.name = "lose", .action = Action::Drop, .verb = "a"});
  CHECK(talk.say("a\nb\n").empty());
  CHECK(talk.release("second").empty());
  CHECK(talk.release("first") == "b\nb\n");
  CHECK(talk.rules.window("first").matched == 2);
}

TEST_CASE("a rule that is armed inside a frame gets all of it") {
  Talk talk(Protocol::Nats);
  CHECK(talk.say("PUB a 2\r\nh").empty());
  talk.rules.arm({.name = "lose", .action = Action::Drop, .verb = "PUB"});
  CHECK(talk.after(1h).empty());
  CHECK(talk.say("i\r\nPING\r\n") == "PING\r\n");
}

TEST_CASE("a drop that comes too late for a frame's first bytes says so") {
  Talk talk;
  CHECK(talk.say("pro").empty());
  CHECK(talk.after(Conversation::partial_frame_wait) == "pro");
  talk.rules.arm({.name = "lose", .action = Action::Drop});
  CHECK(talk.say("mpt\nnext\n") == "mpt\n");
  CHECK_THAT(talk.rules.window("lose").unreliable, Has("had left before the rule was armed"));
}

TEST_CASE("an HTTP body streams, follows its head, and stops for a stall") {
  Talk talk(Protocol::Http);
  const std::string head = "PUT / HTTP/1.1\r\nContent-Length: 4\r\n\r\n";
  talk.rules.arm({.name = "early", .action = Action::Hold});
  CHECK(talk.say(head + "a").empty());
  CHECK(talk.release("early") == head + "a");
  CHECK(talk.say("b") == "b");
  talk.rules.arm({.name = "late", .action = Action::Hold});
  CHECK(talk.say("cd").empty());
  CHECK(talk.release("late") == "cd");
  CHECK(talk.rules.recent_frames().at(0).size == head.size() + 4);
}

TEST_CASE("records are bounded") {
  Talk talk;
  talk.rules.arm({.name = "r", .keep = 2});
  for (int n = 1; n <= 3000; ++n) talk.say(std::to_string(n) + "\n");
  const std::vector<Frame> recent = talk.rules.recent_frames();
  CHECK(recent.size() == 1024);
  CHECK(recent.front().verb == "1977");
  CHECK(recent.back().verb == "3000");
  CHECK(talk.rules.window("r").kept.size() == 2);

  talk.rules.arm({.name = "stall", .action = Action::Hold, .keep = 0});
  talk.say(std::string(Outbox::max_gates, '\n'));
  CHECK(talk.outbox().full());
}

TEST_CASE("wire evidence tallies every frame in a window, and flags what it cannot") {
  const TempDir dir;
  Talk talk(Protocol::Nats, WireWriter(dir.path(), "broker"));
  talk.say("PUB before 0\r\n\r\n");
  talk.rules.arm({.name = "stall", .action = Action::Hold, .direction = Direction::Downstream});
  talk.say("PUB a 0\r\n\r\nPUB a 0\r\n\r\n");
  talk.rules.disarm(talk.rules.window("stall"));
  talk.say("PUB after 0\r\n\r\n");
  talk.rules.arm({.name = "blind"});
  talk.say("garbage");
  talk.rules.flush();
  CHECK(read_wire_tallies(dir.path()) ==
        std::vector<WireTally>{{"broker", "stall", "upstream", "PUB", "a", 2}});
  CHECK(read_wire_windows(dir.path()) ==
        std::vector<WireWindow>{{"broker", "blind", 1, "unframed"}, {"broker", "stall", 1, ""}});
}

TEST_CASE("rules match a line's payload, and wire files leave it out") {
  const TempDir dir;
  RuleSet rules(Protocol::Lines, WireWriter(dir.path(), "p"), TimelineWriter(dir.path(), "p"));
  rules.arm({.name = "r", .subject = "* word"});
  Conversation(1, Protocol::Lines, rules).receive(Direction::Upstream, "AUTH word\n", {});
  rules.flush();
  CHECK(rules.window("r").kept.at(0).redacted == "AUTH");
  CHECK(read_wire_tallies(dir.path()) == std::vector<WireTally>{{"p", "r", "upstream", "AUTH", "", 1}});
  CHECK(read_timeline(dir.path()).at(0).frames.at(0).subject.empty());
}
