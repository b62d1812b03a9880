#pragma once
// A valid conversation in each protocol, and the builders of their binary messages.

#include "relay/tests/replay.hpp"

namespace reproof::relay::test {

struct Sample {
  Script script;
  /// As `Outcome::frames` has them.
  std::vector<std::string> frames;
};

Sample sample_of(Protocol protocol);

std::string resp_command(const std::vector<std::string>& words);

std::string bson_string(const std::string& name, const std::string& value);
std::string bson_array(const std::string& name, const std::string& elements);
std::string bson_document(const std::string& elements);
std::string mongodb_message(std::uint32_t id, std::uint32_t answers, std::uint32_t opcode,
                            const std::string& content);
std::string op_msg(std::uint32_t id, std::uint32_t answers, const std::string& elements,
                   std::uint32_t flags = 0);

/// `type` is empty for the messages that open a connection.
std::string postgres_message(const std::string& type, const std::string& content);
std::string postgres_ssl_request();

}  // namespace reproof::relay::test
