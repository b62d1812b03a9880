#include "relay/protocols/sql.hpp"

#include <algorithm>
#include <utility>

#include "relay/scanning.hpp"
#include "support/ascii.hpp"
#include "support/text.hpp"

namespace reproof::relay {
namespace {

bool is_decimal(char c) { return c >= '0' && c <= '9'; }
bool is_name_byte(char c) { return is_word_byte(c) || static_cast<unsigned char>(c) >= 0x80; }

template <typename Belongs>
size_t end_of_run(std::string_view sql, size_t at, Belongs belongs) {
  while (at < sql.size() && belongs(sql[at])) ++at;
  return at;
}

size_t size_of_block_comment(std::string_view sql) {
  size_t depth = 0;
  for (size_t at = 0; at < sql.size(); ++at) {
    const std::string_view pair = sql.substr(at, 2);
    if (pair != "/*" && pair != "*/") continue;
    ++at;
    depth = pair == "/*" ? depth + 1 : depth - 1;
    if (depth == 0) return at + 1;
  }
  return sql.size();
}

/// Of the white space or the comment that `sql` opens with; else 0.
size_t size_of_gap(std::string_view sql) {
  if (sql.starts_with("--")) return std::min(sql.find_first_of("\r\n"), sql.size());
  if (sql.starts_with("/*")) return size_of_block_comment(sql);
  return end_of_run(sql, 0, [](unsigned char c) { return c <= ' '; });
}

/// `escapes` is for E'…'. In another string, a setting decides whether a backslash escapes a quote.
size_t end_of_quoted(std::string_view sql, size_t open, bool escapes) {
  const char quote = sql[open];
  for (size_t at = open + 1; at < sql.size(); ++at) {
    const bool quote_follows = at + 1 < sql.size() && sql[at + 1] == quote;
    if (sql[at] == '\\' && escapes) {
      ++at;
    } else if (sql[at] == '\\' && quote == '\'' && quote_follows) {
      break;
    } else if (sql[at] == quote) {
      if (!quote_follows) return at + 1;
      ++at;
    }
  }
  return sql.size();
}

SqlToken dollar_token(std::string_view sql) {
  if (const size_t digits = end_of_run(sql, 1, is_decimal); digits > 1)
    return {SqlToken::Kind::Parameter, sql.substr(0, digits)};
  const std::string_view tag = sql.substr(0, end_of_run(sql, 1, is_name_byte) + 1);
  if (tag.size() < 2 || !tag.ends_with('$')) return {SqlToken::Kind::Symbol, sql.substr(0, 1)};
  const size_t close = sql.find(tag, tag.size());
  return {SqlToken::Kind::Literal, sql.substr(0, close == npos ? npos : close + tag.size())};
}

SqlToken first_token(std::string_view sql) {
  using Kind = SqlToken::Kind;
  const char first = sql.front();
  if (first == '\'') return {Kind::Literal, sql.substr(0, end_of_quoted(sql, 0, false))};
  if (first == '"') return {Kind::QuotedName, sql.substr(0, end_of_quoted(sql, 0, false))};
  if (first == '$') return dollar_token(sql);
  if (equal_ignoring_case(sql.substr(0, 2), "E'"))
    return {Kind::Literal, sql.substr(0, end_of_quoted(sql, 1, true))};
  if (is_decimal(first))
    return {Kind::Literal,
            sql.substr(0, end_of_run(sql, 0, [](char c) { return is_name_byte(c) || c == '.'; }))};
  if (!is_name_byte(first)) return {Kind::Symbol, sql.substr(0, 1)};
  return {Kind::Word, sql.substr(0, end_of_run(sql, 0, [](char c) { return is_name_byte(c) || c == '$'; }))};
}

template <typename Visit>
void for_each_token(std::string_view sql, Visit visit) {
  for (bool spaced = false; !sql.empty();) {
    if (const size_t gap = size_of_gap(sql); gap > 0) {
      sql.remove_prefix(gap);
      spaced = true;
      continue;
    }
    SqlToken token = first_token(sql);
    token.spaced = std::exchange(spaced, false);
    sql.remove_prefix(token.text.size());
    visit(token);
  }
}

}  // namespace

bool SqlToken::is(std::string_view word) const { return equal_ignoring_case(text, word); }

std::string SqlToken::name() const {
  if (kind != Kind::QuotedName) return lower_case(std::string(text));
  return replace_all(text.substr(1, std::max<size_t>(text.size(), 2) - 2), "\"\"", "\"");
}

std::vector<SqlStatement> sql_statements(std::string_view sql) {
  std::vector<SqlStatement> statements;
  bool open = false;
  for_each_token(sql, [&](const SqlToken& token) {
    if (token.is(";")) {
      open = false;
      return;
    }
    if (!std::exchange(open, true)) statements.emplace_back();
    statements.back().push_back(token);
  });
  return statements;
}

std::string sql_without_literals(std::string_view sql) {
  std::string text;
  bool after_password = false;
  for_each_token(sql, [&](const SqlToken& token) {
    if (token.spaced && !text.empty()) text += ' ';
    // The server refuses a password in the wrong quotes, but it is a password all the same.
    const bool secret =
        token.kind == SqlToken::Kind::Literal || (after_password && token.kind == SqlToken::Kind::QuotedName);
    text += secret ? "?" : token.text;
    after_password = token.is("PASSWORD");
  });
  return text;
}

}  // namespace reproof::relay
