// A request is a Query, or all from the first message of the extended protocol to its Sync or Flush: the
// server takes its snapshot and its locks before the Execute.
//
// Views, triggers and foreign keys reach tables that the SQL does not name, so the database is one key.

#include <utility>

#include "relay/explore/requests/reader.hpp"
#include "relay/protocols/sql.hpp"
#include "relay/scanning.hpp"
#include "support/text.hpp"

namespace reproof::explore {
namespace {

using relay::SqlStatement;
using relay::SqlToken;

enum class SqlAccess { None, Reads, Writes };

bool is_among(const SqlToken& token, std::string_view words) {
  while (!words.empty()) {
    if (token.is(relay::take_word(words))) return true;
  }
  return false;
}

SqlAccess access_of_select(const SqlStatement& words) {
  constexpr std::string_view harmless_before_bracket =
      "ALL AND ANY ARRAY ARRAY_AGG AS AVG BY CAST COALESCE COUNT CURRENT_SCHEMA CURRENT_SETTING EXISTS "
      "FILTER "
      "FROM GREATEST IN JOIN JSON_AGG LEAST LOWER MAX MIN NOT NOW NULLIF ON OR OVER SELECT SUM UPPER USING "
      "VALUES VERSION WHERE";
  SqlAccess access = SqlAccess::None;
  for (size_t n = 0; n < words.size(); ++n) {
    const bool calls = words[n].is_name() && n + 1 < words.size() && words[n + 1].is("(");
    if (calls && !is_among(words[n], harmless_before_bracket)) return SqlAccess::Writes;
    if (is_among(words[n], "DELETE INSERT INTO MERGE SHARE UPDATE")) return SqlAccess::Writes;
    if (is_among(words[n], "FROM TABLE")) access = SqlAccess::Reads;
  }
  return access;
}

SqlAccess access_of(const SqlStatement& words) {
  if (is_among(words.front(), "BEGIN DEALLOCATE RELEASE RESET SAVEPOINT SET SHOW START"))
    return SqlAccess::None;
  // It counts as a write if its transaction has written.
  if (is_among(words.front(), "ABORT COMMIT END ROLLBACK") && !(words.size() > 1 && words[1].is("PREPARED")))
    return SqlAccess::Reads;
  return is_among(words.front(), "SELECT TABLE VALUES WITH") ? access_of_select(words) : SqlAccess::Writes;
}

class PostgresReader final : public RequestReader {
 public:
  ClientFrame from_client(const relay::FrameCut& frame, std::string_view bytes) override {
    if (frame.verb == "StartupMessage") ++asked_;
    const char type = frame.letter;
    const bool is_part = type != 0 && contains("BCDEFHPQS", std::string_view(&type, 1));
    if (!is_part && !(type == 'X' && open_)) return {};
    ClientFrame read{.opens = !std::exchange(open_, true)};
    if (type == 'B' || type == 'Q') content_ = hash_of(bytes, content_);
    if (type == 'E' || type == 'Q' || type == 'F') add_statements(frame);
    if (type == 'P') note_snapshot(relay::sql_statements(frame.subject));
    const bool awaits_ready = type == 'S' || type == 'Q' || type == 'F';
    if (!awaits_ready && type != 'H' && type != 'X') return read;

    open_ = false;
    read.closes = true;
    // No message marks the end of the answer to a Flush that executes nothing.
    const bool has_reply = type != 'H' || !text_.empty();
    read.request = {.text = text_.empty() ? "Parse" : std::exchange(text_, ""),
                    .mark = mark_of(std::exchange(content_, 1)),
                    .has_reply = has_reply};
    const SqlAccess access = std::exchange(access_, SqlAccess::None);
    has_written_ = has_written_ || access == SqlAccess::Writes;
    // After a Flush, the Sync commits.
    if (type == 'S' && std::exchange(flushed_, false) && access == SqlAccess::None && has_written_) {
      read.request = {.text = "Sync", .footprint = Footprint::writing_any()};
    } else if (access != SqlAccess::None) {
      read.request.footprint = has_written_ ? Footprint::writing_any() : Footprint::reading_any();
    }
    flushed_ = type == 'H' && (flushed_ || access != SqlAccess::None);
    read.ticket = awaits_ready ? ++asked_ : asked_ + 1;
    return read;
  }

  std::optional<ServerFrame> from_server(const relay::FrameCut& frame, std::string_view bytes) override {
    const std::uint64_t ticket = answered_ + 1;
    if (frame.letter != 'Z') {
      const bool ends_execute = frame.letter == 'C' || frame.letter == 's' || frame.letter == 'E';
      return ServerFrame{ticket, flushed_ && ends_execute && answered_ == asked_};
    }
    answered_ = std::min(ticket, asked_);
    if (answered_ == asked_ && !open_ && bytes.back() == 'I') has_written_ = false;
    return ServerFrame{ticket};
  }

 private:
  void add_statements(const relay::FrameCut& frame) {
    const bool unknown = frame.subject_unknown || frame.letter == 'F';
    if (unknown) access_ = SqlAccess::Writes;
    const std::vector<SqlStatement> statements = relay::sql_statements(frame.subject);
    for (const SqlStatement& words : statements) access_ = std::max(access_, access_of(words));
    note_snapshot(statements);
    const std::string sql = unknown ? std::string(frame.verb) : relay::sql_without_literals(frame.subject);
    text_ = request_text(text_.empty() ? sql : text_ + "; " + sql);
  }

  /// Above READ COMMITTED, a transaction sees what its first statement saw, even one that reads no table or
  /// is only prepared.
  void note_snapshot(const std::vector<SqlStatement>& statements) {
    const auto is_level = [](const SqlToken& word) { return is_among(word, "REPEATABLE SERIALIZABLE"); };
    for (const SqlStatement& words : statements) {
      if (is_among(words.front(), "BEGIN SET START")) {
        awaits_snapshot_ = awaits_snapshot_ || std::ranges::any_of(words, is_level);
      } else if (!is_among(words.front(), "SAVEPOINT SHOW") && std::exchange(awaits_snapshot_, false)) {
        access_ = std::max(access_, SqlAccess::Reads);
      }
    }
  }

  // Of the request whose frames are arriving.
  bool open_ = false;
  std::string text_;
  std::uint64_t content_ = 1;
  SqlAccess access_ = SqlAccess::None;

  /// A statement has run since the last Sync.
  bool flushed_ = false;
  /// Until the transaction ends, any of its requests may release its locks, as by failing.
  bool has_written_ = false;
  bool awaits_snapshot_ = false;
  /// Counts of ReadyForQuery.
  std::uint64_t asked_ = 0;
  std::uint64_t answered_ = 0;
};

}  // namespace

std::unique_ptr<RequestReader> make_postgres_reader() { return std::make_unique<PostgresReader>(); }

}  // namespace reproof::explore
