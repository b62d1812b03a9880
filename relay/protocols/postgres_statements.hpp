#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace reproof::relay {

/// The SQL behind the names of one PostgreSQL connection's prepared statements and portals. A name means what
/// the server accepted, so this follows both directions.
class PreparedStatements {
 public:
  /// `content` follows the message's type and length. Returns the SQL that the message holds or runs, which
  /// lasts until the next call; nothing if it runs SQL that cannot be told.
  std::optional<std::string_view> from_client(char type, std::string_view content);
  void from_server(char type);
  /// The client's last message reaches the server `copies` times, not once.
  void repeat_last(size_t copies);

  /// It holds more than it may.
  [[nodiscard]] bool full() const;

 private:
  struct Statement {
    /// Nothing if the server has accepted no Parse for the name.
    std::optional<std::string> accepted;
    /// The SQL of the latest Parse, and how many await their answer.
    std::string proposed;
    size_t unanswered = 0;
    /// The name may be taken by other SQL, in which case the server refuses the latest Parse.
    bool contested = false;
    /// PREPARE may have given the name its meaning.
    bool prepared_in_sql = false;
    /// Messages with a lower number concern an earlier statement of this name.
    std::uint64_t since = 0;

    [[nodiscard]] size_t size() const { return proposed.size() + (accepted ? accepted->size() : 0); }
  };

  /// A Parse, or a message that the server answers with ReadyForQuery.
  struct Awaited {
    char type = 0;
    std::uint64_t number = 0;
    std::string name;
    std::string sql;
  };

  void parse(std::string_view name, std::string_view sql);
  void bind(std::string_view portal, std::string_view statement);
  void follow_sql(std::string_view sql);
  Statement& statement(std::string_view name);
  void forget_statement(std::string_view name);
  void forget_portal(std::string_view name);
  void await(Awaited message);
  void settle(const Awaited& message, bool accepted);
  void settle_front(bool accepted);

  std::map<std::string, Statement, std::less<>> statements_;
  std::map<std::string, std::string, std::less<>> portals_;
  /// At first, the answer to the StartupMessage.
  std::deque<Awaited> awaited_{Awaited{.type = 'Q'}};
  std::string executed_;
  std::uint64_t messages_ = 0;
  size_t bytes_ = 0;
};

}  // namespace reproof::relay
