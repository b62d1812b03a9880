#include "relay/protocols/redaction.hpp"

#include "relay/protocols/redis_commands.hpp"
#include "relay/protocols/sql.hpp"
#include "relay/scanning.hpp"
#include "support/text.hpp"

namespace reproof::relay {
namespace {

constexpr size_t max_plain_verb = 24;

bool consists_of(std::string_view word, std::string_view bytes) {
  return !word.empty() && word.size() <= max_plain_verb && word.find_first_not_of(bytes) == npos;
}

/// A line may be all payload, as a password or a JSON document is, so its first word must look like a verb.
bool is_line_verb(std::string_view word, std::string_view line) {
  const bool alone = trim(line).size() == word.size();
  if (consists_of(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_+-")) return true;
  if (alone) return false;
  return consists_of(word, "abcdefghijklmnopqrstuvwxyz_") ||
         (word.size() == 3 && consists_of(word, "0123456789"));
}

}  // namespace

Redacted redact(Protocol protocol, std::string_view verb, std::string_view subject) {
  switch (protocol) {
    case Protocol::Postgres:
      return {std::string(verb), sql_without_literals(subject)};
    case Protocol::Lines:
      return {std::string(verb.empty() || is_line_verb(verb, subject) ? verb : "?"), ""};
    case Protocol::Http:
      return {std::string(verb), std::string(subject.substr(0, subject.find_first_of(";#")))};
    case Protocol::Redis:
      if (verb == "reply" || verb.empty() || find_redis_command(verb) != nullptr) break;
      return {std::string(consists_of(verb, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_.") ? verb : "?"), ""};
    case Protocol::Mongodb:
    case Protocol::Nats:
    case Protocol::Raw:
      break;
  }
  return {std::string(verb), std::string(subject)};
}

}  // namespace reproof::relay
