#include "relay/protocols/postgres_statements.hpp"

#include "relay/protocols/framer.hpp"
#include "relay/protocols/sql.hpp"
#include "relay/scanning.hpp"

namespace reproof::relay {
namespace {

/// About what a name takes beside its SQL.
constexpr size_t entry_cost = 200;

bool mentions(std::string_view sql, std::string_view keyword) {
  return !std::ranges::search(sql, keyword, {}, ascii_upper).empty();
}

}  // namespace

bool PreparedStatements::full() const {
  return bytes_ + (statements_.size() + portals_.size() + awaited_.size()) * entry_cost > 4 * max_frame_size;
}

std::optional<std::string_view> PreparedStatements::from_client(char type, std::string_view content) {
  ++messages_;
  const std::string_view first = take_c_string(content);
  switch (type) {
    case 'Q':
      await({.type = type});
      follow_sql(first);
      return first;
    case 'P': {
      const std::string_view sql = take_c_string(content);
      parse(first, sql);
      return sql;
    }
    case 'B':
      bind(first, take_c_string(content));
      break;
    case 'E': {
      const auto portal = portals_.find(first);
      if (portal == portals_.end()) return std::nullopt;
      executed_ = portal->second;
      follow_sql(executed_);
      return executed_;
    }
    case 'C':
      if (first.starts_with('S')) forget_statement(first.substr(1));
      if (first.starts_with('P')) forget_portal(first.substr(1));
      break;
    case 'S':
    case 'F':
      await({.type = type});
      break;
    default:
      break;
  }
  return "";
}

void PreparedStatements::from_server(char type) {
  const auto front_is = [&](char wanted) { return !awaited_.empty() && awaited_.front().type == wanted; };
  if (type == '1' && front_is('P')) settle_front(true);
  // During COPY FROM the server ignores the Sync that followed the Execute.
  if (type == 'G' && front_is('S')) settle_front(true);
  if (type != 'Z') return;
  while (front_is('P')) settle_front(false);
  if (!awaited_.empty()) settle_front(true);
}

void PreparedStatements::repeat_last(size_t copies) {
  if (awaited_.empty() || awaited_.back().number != messages_) return;
  if (copies == 0) {
    settle(awaited_.back(), false);
    awaited_.pop_back();
  }
  for (size_t copy = 1; copy < copies; ++copy) await(awaited_.back());
}

void PreparedStatements::parse(std::string_view name, std::string_view sql) {
  // The unnamed statement gives way to the next one.
  if (name.empty()) forget_statement(name);
  Statement& entry = statement(name);
  entry.contested = entry.prepared_in_sql || (entry.accepted && entry.accepted != sql) ||
                    (entry.unanswered > 0 && (entry.contested || entry.proposed != sql));
  bytes_ += sql.size() - entry.proposed.size();
  entry.proposed = sql;
  await({.type = 'P', .name = std::string(name), .sql = std::string(sql)});
}

void PreparedStatements::bind(std::string_view portal, std::string_view statement) {
  forget_portal(portal);
  const auto found = statements_.find(statement);
  if (found == statements_.end()) return;
  const Statement& entry = found->second;
  if (entry.unanswered > 0 ? entry.contested : !entry.accepted) return;
  const std::string& sql = entry.unanswered > 0 ? entry.proposed : *entry.accepted;
  bytes_ += portal.size() + sql.size();
  portals_.emplace(portal, sql);
}

/// SQL can give these names a meaning too, and take it away.
void PreparedStatements::follow_sql(std::string_view sql) {
  if (!mentions(sql, "PREPARE") && !mentions(sql, "DEALLOCATE") && !mentions(sql, "DISCARD") &&
      !mentions(sql, "DECLARE")) {
    return;
  }
  for (const SqlStatement& words : sql_statements(sql)) {
    if (words.size() < 2) continue;
    const bool frees_all =
        ((words[0].is("DEALLOCATE") || words[0].is("DISCARD")) && words.back().is("ALL")) ||
        (words[0].is("DO") && mentions(sql, "DEALLOCATE"));
    if (frees_all) {
      while (!statements_.empty()) forget_statement(statements_.begin()->first);
    } else if (words[0].is("DEALLOCATE")) {
      forget_statement(words.back().name());
    } else if (words[0].is("DECLARE")) {
      forget_portal(words[1].name());
    } else if (words[0].is("PREPARE")) {
      Statement& entry = statement(words[1].name());
      entry.prepared_in_sql = entry.contested = true;
    }
  }
}

PreparedStatements::Statement& PreparedStatements::statement(std::string_view name) {
  const auto [entry, added] = statements_.try_emplace(std::string(name), Statement{.since = messages_});
  if (added) bytes_ += name.size();
  return entry->second;
}

void PreparedStatements::forget_statement(std::string_view name) {
  const auto found = statements_.find(name);
  if (found == statements_.end()) return;
  bytes_ -= name.size() + found->second.size();
  statements_.erase(found);
}

void PreparedStatements::forget_portal(std::string_view name) {
  const auto found = portals_.find(name);
  if (found == portals_.end()) return;
  bytes_ -= name.size() + found->second.size();
  portals_.erase(found);
}

void PreparedStatements::await(Awaited message) {
  message.number = messages_;
  if (message.type == 'P') ++statement(message.name).unanswered;
  bytes_ += message.name.size() + message.sql.size();
  awaited_.push_back(std::move(message));
}

void PreparedStatements::settle(const Awaited& message, bool accepted) {
  bytes_ -= message.name.size() + message.sql.size();
  const auto found = statements_.find(message.name);
  if (message.type != 'P' || found == statements_.end() || message.number < found->second.since) return;
  Statement& entry = found->second;
  --entry.unanswered;
  if (!accepted) return;
  bytes_ -= entry.size();
  entry.accepted = message.sql;
  entry.prepared_in_sql = false;
  bytes_ += entry.size();
}

void PreparedStatements::settle_front(bool accepted) {
  settle(awaited_.front(), accepted);
  awaited_.pop_front();
}

}  // namespace reproof::relay
