#include "relay/protocols/redis_commands.hpp"

#include <unordered_map>

#include "relay/scanning.hpp"
#include "support/number.hpp"

namespace reproof::relay {
namespace {

using CommandWords = std::span<const std::string_view>;

std::unordered_map<std::string_view, RedisCommand> command_table() {
  using Access = RedisCommand::Access;
  using Kind = KeyPlace::Kind;
  constexpr KeyPlace first{Kind::Single, 1};
  constexpr KeyPlace second{Kind::Single, 2};
  constexpr KeyPlace all{Kind::Rest, 1};
  std::unordered_map<std::string_view, RedisCommand> table;
  const auto add = [&](const RedisCommand& command, std::string_view names) {
    while (!names.empty()) table[take_word(names)] = command;
  };
  add({Access::None, {}},
      "ASKING AUTH CLIENT COMMAND DISCARD ECHO HELLO INFO LASTSAVE LATENCY LOLWUT MULTI PING QUIT "
      "READONLY READWRITE RESET ROLE SELECT SLOWLOG TIME UNWATCH");
  add({Access::ReadsAny, {}},
      "BGREWRITEAOF BGSAVE DBSIZE KEYS MONITOR PFSELFTEST PSYNC PUBSUB RANDOMKEY REPLCONF SAVE SCAN "
      "SYNC WAIT WAITAOF");
  add({Access::WritesAny, {}},
      "ACL CLUSTER CONFIG DEBUG EXEC FAILOVER FLUSHALL FLUSHDB FUNCTION MODULE REPLICAOF SCRIPT "
      "SENTINEL SFLUSH SHUTDOWN SLAVEOF SWAPDB");
  add({Access::Reads, {{first}}},
      "BITCOUNT BITFIELD_RO BITPOS DIGEST DUMP EXPIRETIME GEODIST GEOHASH GEOPOS GEORADIUS_RO "
      "GEORADIUSBYMEMBER_RO GEOSEARCH GET GETBIT GETRANGE HEXISTS HEXPIRETIME HGET HGETALL HKEYS HLEN "
      "HMGET HPEXPIRETIME HPTTL HRANDFIELD HSCAN HSTRLEN HTTL HVALS JSON.GET JSON.TYPE LINDEX LLEN LPOS "
      "LRANGE PEXPIRETIME PTTL SCARD SISMEMBER SMEMBERS SMISMEMBER SRANDMEMBER SSCAN STRLEN SUBSTR TTL "
      "TYPE XLEN XPENDING XRANGE XREVRANGE ZCARD ZCOUNT ZLEXCOUNT ZMSCORE ZRANDMEMBER ZRANGE "
      "ZRANGEBYLEX ZRANGEBYSCORE ZRANK ZREVRANGE ZREVRANGEBYLEX ZREVRANGEBYSCORE ZREVRANK ZSCAN ZSCORE");
  add({Access::Writes, {{first}}},
      "APPEND BITFIELD DECR DECRBY DELEX DELIFEQ EXPIRE EXPIREAT GEOADD GETDEL GETEX GETSET HDEL "
      "HEXPIRE HEXPIREAT HGETDEL HGETEX HINCRBY HINCRBYFLOAT HMSET HPERSIST HPEXPIRE HPEXPIREAT HSET "
      "HSETEX HSETNX INCR INCRBY INCRBYFLOAT JSON.ARRAPPEND JSON.DEL JSON.MERGE JSON.NUMINCRBY JSON.SET "
      "LINSERT LPOP LPUSH LPUSHX LREM LSET LTRIM MOVE PERSIST PEXPIRE PEXPIREAT PFADD PSETEX PUBLISH "
      "RESTORE RESTORE-ASKING RPOP RPUSH RPUSHX SADD SET SETBIT SETEX SETNX SETRANGE SPOP SPUBLISH SREM "
      "XACK XACKDEL XADD XAUTOCLAIM XCLAIM XDEL XDELEX XSETID XTRIM ZADD ZINCRBY ZPOPMAX ZPOPMIN ZREM "
      "ZREMRANGEBYLEX ZREMRANGEBYRANK ZREMRANGEBYSCORE");
  add({Access::ReadsAny, {{first}}}, "SORT_RO");
  add({Access::WritesAny, {{first}}}, "GEORADIUS GEORADIUSBYMEMBER SORT");
  add({Access::Reads, {{second}}}, "MEMORY OBJECT XINFO");
  add({Access::Writes, {{second}}}, "PFDEBUG XGROUP");
  add({Access::Reads, {{first, second}}}, "LCS");
  add({Access::Writes, {{first, second}}},
      "BLMOVE BRPOPLPUSH COPY GEOSEARCHSTORE LMOVE RENAME RENAMENX RPOPLPUSH SMOVE ZRANGESTORE");
  add({Access::Reads, {{all}}},
      "EXISTS MGET PFCOUNT SDIFF SINTER SSUBSCRIBE SUBSCRIBE SUNION SUNSUBSCRIBE TOUCH UNSUBSCRIBE "
      "WATCH");
  add({Access::ReadsAny, {{all}}}, "PSUBSCRIBE PUNSUBSCRIBE");
  add({Access::Writes, {{all}}}, "DEL PFMERGE SDIFFSTORE SINTERSTORE SUNIONSTORE UNLINK");
  add({Access::Writes, {{{Kind::Rest, 2}}}}, "BITOP");
  add({Access::Writes, {{{.kind = Kind::Rest, .step = 2}}}}, "MSET MSETNX");
  add({Access::Writes, {{{.kind = Kind::Rest, .spare = 1}}}}, "BLPOP BRPOP BZPOPMAX BZPOPMIN");
  add({Access::Reads, {{{Kind::Counted, 1}}}}, "SINTERCARD ZDIFF ZINTER ZINTERCARD ZUNION");
  add({Access::Writes, {{{Kind::Counted, 1}}}}, "LMPOP ZMPOP");
  add({Access::Writes, {{{.kind = Kind::Counted, .step = 2}}}}, "MSETEX");
  add({Access::Writes, {{{Kind::Counted, 2}}}}, "BLMPOP BZMPOP");
  add({Access::ReadsAny, {{{Kind::Counted, 2}}}}, "EVAL_RO EVALSHA_RO FCALL_RO");
  add({Access::WritesAny, {{{Kind::Counted, 2}}}}, "EVAL EVALSHA FCALL");
  add({Access::Writes, {{first, {Kind::Counted, 2}}}}, "ZDIFFSTORE ZINTERSTORE ZUNIONSTORE");
  add({Access::Reads, {{{Kind::Streams, 1}}}}, "XREAD");
  add({Access::Writes, {{{Kind::Streams, 4}}}}, "XREADGROUP");
  add({Access::Writes, {{{Kind::Migrate, 3}}}}, "MIGRATE");
  return table;
}

/// What follows KEYS. A password may be any word, so the options are read in order.
CommandWords migrated_keys(CommandWords words) {
  for (size_t at = 6; at < words.size(); ++at) {
    if (equal_ignoring_case(words[at], "KEYS")) return words.subspan(at + 1);
    if (equal_ignoring_case(words[at], "AUTH")) {
      at += 1;
    } else if (equal_ignoring_case(words[at], "AUTH2")) {
      at += 2;
    }
  }
  return {};
}

/// The words from the place's first key to its last.
CommandWords words_at(const KeyPlace& place, CommandWords words) {
  if (place.word >= words.size()) return {};
  CommandWords rest = words.subspan(place.word);
  switch (place.kind) {
    case KeyPlace::Kind::None:
      return {};
    case KeyPlace::Kind::Single:
      return rest.first(1);
    case KeyPlace::Kind::Rest:
      return rest.first(rest.size() - place.spare);
    case KeyPlace::Kind::Counted:
      return rest.subspan(1,
                          std::min(size_t{whole_number<std::uint32_t>(rest.front()).value_or(0)} * place.step,
                                   rest.size() - 1));
    case KeyPlace::Kind::Streams:
      while (!rest.empty() && !equal_ignoring_case(rest.front(), "STREAMS")) rest = rest.subspan(1);
      return rest.empty() ? rest : rest.subspan(1, rest.size() / 2);
    case KeyPlace::Kind::Migrate:
      return rest.front().empty() ? migrated_keys(words) : rest.first(1);
  }
  return {};
}

}  // namespace

const RedisCommand* find_redis_command(std::string_view name) {
  static const auto table = command_table();
  const auto found = table.find(name);
  return found == table.end() ? nullptr : &found->second;
}

std::vector<std::string_view> keys_of(const RedisCommand& command, CommandWords words) {
  std::vector<std::string_view> keys;
  for (const KeyPlace& place : command.places) {
    const CommandWords found = words_at(place, words);
    for (size_t at = 0; at < found.size(); at += place.step) keys.push_back(found[at]);
  }
  return keys;
}

bool ends_pairing(std::string_view command) {
  return command.ends_with("SUBSCRIBE") || command == "MONITOR" || command == "SYNC" || command == "PSYNC";
}

}  // namespace reproof::relay
