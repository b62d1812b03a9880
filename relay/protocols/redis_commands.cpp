#include "relay/protocols/redis_commands.hpp"

#include <unordered_map>

#include "relay/scanning.hpp"

namespace reproof::relay {
namespace {

std::unordered_map<std::string_view, KeyPlace> unusual_places() {
  using Kind = KeyPlace::Kind;
  std::unordered_map<std::string_view, KeyPlace> places;
  const auto add = [&](KeyPlace place, std::string_view commands) {
    while (!commands.empty()) places[take_word(commands)] = place;
  };
  add({Kind::None},
      "ACL ASKING AUTH BGREWRITEAOF BGSAVE CLIENT CLUSTER COMMAND CONFIG DBSIZE DEBUG DISCARD ECHO EXEC "
      "FAILOVER FLUSHALL FLUSHDB FUNCTION HELLO INFO KEYS LASTSAVE LATENCY LOLWUT MODULE MONITOR MULTI "
      "PFSELFTEST PING PSYNC PUBSUB QUIT RANDOMKEY READONLY READWRITE REPLCONF REPLICAOF RESET ROLE SAVE "
      "SCAN "
      "SCRIPT SELECT SENTINEL SHUTDOWN SLAVEOF SLOWLOG SWAPDB SYNC TIME UNWATCH WAIT WAITAOF");
  add({Kind::Fixed, 2}, "BITOP MEMORY OBJECT PFDEBUG XGROUP XINFO");
  add({Kind::Fixed, 3}, "MIGRATE");
  add({Kind::Counted, 1}, "LMPOP SINTERCARD ZDIFF ZINTER ZINTERCARD ZMPOP ZUNION");
  add({Kind::Counted, 2}, "BLMPOP BZMPOP EVAL EVAL_RO EVALSHA EVALSHA_RO FCALL FCALL_RO");
  add({Kind::Streams}, "XREAD XREADGROUP");
  return places;
}

}  // namespace

KeyPlace key_place(std::string_view command) {
  static const auto places = unusual_places();
  const auto found = places.find(command);
  return found == places.end() ? KeyPlace{} : found->second;
}

bool ends_pairing(std::string_view command) {
  return command.ends_with("SUBSCRIBE") || command == "MONITOR" || command == "SYNC" || command == "PSYNC";
}

}  // namespace reproof::relay
