#pragma once
// The tokens of PostgreSQL's SQL.

#include <string>
#include <string_view>
#include <vector>

namespace reproof::relay {

struct SqlToken {
  enum class Kind { Word, QuotedName, Literal, Parameter, Symbol };

  Kind kind = Kind::Symbol;
  std::string_view text;
  /// White space or a comment came before it.
  bool spaced = false;

  /// For a keyword in any case, or a symbol.
  [[nodiscard]] bool is(std::string_view word) const;
  [[nodiscard]] bool is_name() const { return kind == Kind::Word || kind == Kind::QuotedName; }
  /// As the server reads a name: in lower case, unless it is quoted.
  [[nodiscard]] std::string name() const;
};

using SqlStatement = std::vector<SqlToken>;

/// Split at semicolons, without comments and empty statements. If it cannot be told where a string ends, it
/// takes all that follows.
std::vector<SqlStatement> sql_statements(std::string_view sql);

/// On one line, without comments, and with `?` for each string and number.
std::string sql_without_literals(std::string_view sql);

}  // namespace reproof::relay
