#include <rapidcheck.h>

#include <sstream>

#include "relay/tests/samples.hpp"
#include "testing/catch.hpp"

using namespace reproof::relay;
using namespace reproof::relay::test;

namespace {

/// With a fixed seed, so that every run tries the same cases. RC_PARAMS, if it is set, overrides that.
template <typename Property>
void check_property(Property property) {
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;
  if (std::getenv("RC_PARAMS") == nullptr) {
    parameters.seed = 20240229;
    parameters.maxSuccess = 300;
  }
  const rc::detail::TestResult result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  INFO(message.str());
  CHECK(result.is<rc::detail::SuccessResult>());
}

size_t below(size_t end) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, end)); }

std::string any_bytes() { return *rc::gen::container<std::string>(rc::gen::arbitrary<char>()); }

std::vector<size_t> any_read_sizes() {
  std::vector<size_t> sizes(1 + below(8));
  for (size_t& size : sizes) size = 1 + below(40);
  return sizes;
}

Action any_action() { return static_cast<Action>(below(static_cast<size_t>(Action::Close) + 1)); }

/// A valid conversation with a few bytes changed, inserted or removed.
Script damaged(Script script) {
  for (size_t edits = below(4); edits > 0; --edits) {
    std::string& bytes = script[below(script.size())].bytes;
    bytes.replace(below(bytes.size() + 1), below(3), any_bytes().substr(0, below(3)));
  }
  return script;
}

/// One request for `subject` that carries `payload`.
std::string request(Protocol protocol, const std::string& subject, const std::string& payload) {
  const std::string size = std::to_string(payload.size());
  if (protocol == Protocol::Nats) return "PUB " + subject + " " + size + "\r\n" + payload + "\r\n";
  if (protocol == Protocol::Redis) return resp_command({"SET", subject, payload});
  if (protocol == Protocol::Mongodb)
    return op_msg(1, 0, bson_string("find", subject) + bson_string("x", payload));
  if (protocol == Protocol::Postgres) return postgres_message("P", '\0' + subject + '\0' + payload);
  return "PUT " + subject + " HTTP/1.1\r\nContent-Length: " + size + "\r\n\r\n" + payload;
}

}  // namespace

TEST_CASE("any split of any stream gives the same frames and the same bytes out") {
  const auto protocol = GENERATE(Protocol::Raw, Protocol::Lines, Protocol::Nats, Protocol::Mongodb,
                                 Protocol::Redis, Protocol::Postgres, Protocol::Http);
  CAPTURE(name_of(protocol));
  check_property([&] {
    const Script script = below(5) == 0 ? Script{client(any_bytes()), server(any_bytes())}
                                        : damaged(sample_of(protocol).script);
    const std::vector<size_t> sizes = any_read_sizes();
    const std::string fault = fault_of_split(protocol, script, sizes, any_action());
    if (!fault.empty()) RC_FAIL(fault);
  });
}

TEST_CASE("a drop removes exactly the matching frames, whatever they carry") {
  const auto protocol =
      GENERATE(Protocol::Nats, Protocol::Mongodb, Protocol::Redis, Protocol::Postgres, Protocol::Http);
  CAPTURE(name_of(protocol));
  check_property([&] {
    std::string sent = protocol == Protocol::Postgres ? postgres_message("", std::string("\0\3\0\0", 4)) : "";
    std::string kept = sent;
    for (size_t count = below(10); count > 0; --count) {
      const bool doomed = below(2) == 0;
      const std::string payload = below(3) == 0 ? request(protocol, "/lose", "") : any_bytes();
      const std::string frame = request(protocol, doomed ? "/lose" : "/keep", payload);
      sent += frame;
      if (!doomed) kept += frame;
    }
    const Outcome outcome = replay(protocol, {client(sent)},
                                   {.rules = {{.name = "r", .action = Action::Drop, .subject = "/lose"}},
                                    .read_size = [] { return 1 + below(60); }});
    if (outcome.unframed || outcome.upstream != kept) RC_FAIL("the wrong bytes came out");
  });
}
