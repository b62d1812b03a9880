#include "mutator/languages/c/macros.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "mutator/languages/c/statements.hpp"
#include "support/ascii.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

constexpr std::size_t most_expanded_tokens = 5000;

/// Past the parenthesis that closes the one at `open`. Nothing if there is no such pair.
std::optional<std::size_t> past_parentheses(std::span<const MacroToken> tokens, std::size_t open) {
  if (open >= tokens.size() || tokens[open].text != "(") return std::nullopt;
  for (std::size_t at = open, depth = 0; at < tokens.size(); ++at) {
    if (tokens[at].text == "(") ++depth;
    if (tokens[at].text == ")" && --depth == 0) return at + 1;
  }
  return std::nullopt;
}

/// `list` lies between a call's parentheses.
std::map<std::string, MacroTokens> arguments_for(const Macro& macro, std::span<const MacroToken> list) {
  std::map<std::string, MacroTokens> arguments;
  for (const std::string& parameter : macro.parameters) arguments[parameter];
  std::size_t index = 0;
  int depth = 0;
  for (const MacroToken& token : list) {
    depth += token.text == "(" ? 1 : token.text == ")" ? -1 : 0;
    const bool takes_rest = macro.is_variadic && index + 1 == macro.parameters.size();
    if (token.text == "," && depth == 0 && !takes_rest) {
      ++index;
    } else if (index < macro.parameters.size()) {
      arguments[macro.parameters[index]].push_back(token);
    }
  }
  return arguments;
}

std::string as_string_literal(const MacroTokens& tokens) {
  std::string text;
  for (const MacroToken& token : tokens)
    text += (token.follows_space && !text.empty() ? " " : "") + token.text;
  return '"' + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + '"';
}

class Expander {
 public:
  /// `is_wanted` tells which macros are written out, apart from the outermost.
  Expander(const MacroLookup& macros, std::function<bool(const std::string&)> is_wanted)
      : macros_(macros), is_wanted_(std::move(is_wanted)) {}

  std::optional<ExpandedCall> run(MacroTokens call) {
    for (std::size_t i = 0; i < call.size(); ++i) call[i].origin = i;
    rescan(call, {});
    if (!is_faithful_ || names_.empty() || !rest_is_faithful()) return std::nullopt;
    for (const MacroToken& token : result_) {
      if (token.origin) ++uses_[*token.origin];
    }
    for (MacroToken& token : result_) {
      if (token.origin && uses_[*token.origin] != 1) token.origin.reset();
    }
    return ExpandedCall{std::move(result_), {names_.begin(), names_.end()}};
  }

 private:
  /// `open` are the macros that these tokens came from.
  void rescan(std::span<const MacroToken> tokens, const std::set<std::string>& open) {
    for (std::size_t at = 0; at < tokens.size() && is_faithful_;) {
      const std::string& name = tokens[at].text;
      const Macro* macro = open.contains(name) ? nullptr : macros_(name);
      const auto end = macro != nullptr && macro->takes_arguments ? past_parentheses(tokens, at + 1) : at + 1;
      if (macro == nullptr || !end || !(open.empty() || is_wanted_(name))) {
        result_.push_back(tokens[at++]);
        is_faithful_ = result_.size() < most_expanded_tokens;
        continue;
      }
      MacroTokens body = substitute(
          *macro, macro->takes_arguments ? tokens.subspan(at + 2, *end - at - 3) : tokens.first(0));
      if (!body.empty()) body.front().follows_space = tokens[at].follows_space;
      std::set<std::string> within = open;
      within.insert(name);
      names_.insert(name);
      rescan(body, within);
      at = *end;
    }
  }

  MacroTokens substitute(const Macro& macro, std::span<const MacroToken> list) {
    const std::map<std::string, MacroTokens> arguments = arguments_for(macro, list);
    const auto text_at = [&](std::size_t i) { return i < macro.body.size() ? macro.body[i].text : ""; };
    MacroTokens tokens;
    // Where the left operand of a `##` begins. It may have no token.
    std::size_t left = 0;
    for (std::size_t i = 0; i < macro.body.size(); ++i) {
      const MacroToken& token = macro.body[i];
      if (token.text == "##" || (token.text == "#" && arguments.contains(text_at(i + 1)))) continue;
      const bool is_pasted = text_at(i - 1) == "##";
      const auto argument = arguments.find(token.text);
      MacroTokens part{token};
      if (argument != arguments.end())
        part = argument_as_used(argument->second, text_at(i - 1) == "#", is_pasted || text_at(i + 1) == "##");
      if (!part.empty()) part.front().follows_space = token.follows_space;

      if (!is_pasted) left = tokens.size();
      if (is_pasted && text_at(i - 2) == "," && macro.is_variadic && token.text == macro.parameters.back()) {
        // GCC's way to drop the comma before an empty list.
        if (part.empty()) tokens.pop_back();
      } else if (is_pasted && tokens.size() > left && !part.empty()) {
        tokens.back().text += part.front().text;
        part.erase(part.begin());
      }
      tokens.insert(tokens.end(), part.begin(), part.end());
    }
    return tokens;
  }

  MacroTokens argument_as_used(MacroTokens argument, bool is_quoted, bool is_pasted) {
    for (MacroToken& token : argument) {
      if (!is_quoted && !is_pasted) {
        token.is_overdue = macros_(token.text) != nullptr || token.text.starts_with("__");
        continue;
      }
      if (token.is_overdue) is_faithful_ = false;
      if (token.origin) ++uses_[*token.origin];
      token.origin.reset();
    }
    return is_quoted ? MacroTokens{{.text = as_string_literal(argument)}} : argument;
  }

  /// Whether the preprocessor will make of the result what it would have made of the call.
  [[nodiscard]] bool rest_is_faithful() const {
    const auto quotes = [](const std::string& text) { return text.starts_with('#'); };
    const auto counts = [](const std::string& text) { return text == "__COUNTER__"; };
    for (std::size_t at = 0; at < result_.size(); ++at) {
      const std::string& text = result_[at].text;
      if (names_.contains(text) || quotes(text) || text == "__VA_OPT__" || contains(text, "\n")) return false;
      if (result_[at].is_overdue && (counts(text) || macro_mentions(text, macros_, counts))) return false;
      const auto end =
          macro_mentions(text, macros_, quotes) ? past_parentheses(result_, at + 1) : std::nullopt;
      if (end &&
          std::ranges::any_of(std::span(result_).subspan(at + 1, *end - at - 1), &MacroToken::is_overdue))
        return false;
    }
    return true;
  }

  const MacroLookup& macros_;
  std::function<bool(const std::string&)> is_wanted_;
  MacroTokens result_;
  std::set<std::string> names_;
  /// By a token's origin.
  std::map<std::size_t, std::size_t> uses_;
  bool is_faithful_ = true;
};

}  // namespace

Macro read_macro(const MacroTokens& definition) {
  const auto past = past_parentheses(definition, 1);
  Macro macro{.takes_arguments = past && !definition[1].follows_space};
  const std::size_t body =
      macro.takes_arguments ? past.value_or(0) : std::min<std::size_t>(1, definition.size());
  for (std::size_t i = 2; i + 1 < body; ++i) {
    const std::string& text = definition[i].text;
    if (text == "...") {
      macro.is_variadic = true;
      if (!is_word_byte(definition[i - 1].text.back())) macro.parameters.emplace_back("__VA_ARGS__");
    } else if (text != ",") {
      macro.parameters.push_back(text);
    }
  }
  macro.body.assign(definition.begin() + static_cast<std::ptrdiff_t>(body), definition.end());
  return macro;
}

bool macro_mentions(const std::string& name, const MacroLookup& macros,
                    const std::function<bool(const std::string&)>& fits) {
  std::set<const Macro*> seen{nullptr};
  for (std::vector<const Macro*> open{macros(name)}; !open.empty();) {
    const Macro* macro = open.back();
    open.pop_back();
    if (!seen.insert(macro).second) continue;
    for (const MacroToken& token : macro->body) {
      if (fits(token.text)) return true;
      open.push_back(macros(token.text));
    }
  }
  return false;
}

bool is_hint(const std::string& name, const MacroLookup& macros) {
  const Macro* macro = macros(name);
  if (macro == nullptr || macro->parameters.size() != 1) return false;
  const auto expanded =
      Expander(macros, [](const std::string&) { return true; }).run({{name}, {"("}, {"@"}, {")"}});
  if (!expanded) return false;
  static const std::set<std::string> casts{"(", ")", "static_cast", "<", ">", "bool", "_Bool", "long"};
  std::string whole;
  std::string core;
  for (const MacroToken& token : expanded->tokens) {
    whole += token.text;
    if (token.text == "@" && !token.origin) return false;
    if (!casts.contains(token.text)) core += token.text;
  }
  constexpr std::string_view expects = "__builtin_expect";
  if (core.starts_with(expects)) {
    core = replace_all(core.substr(expects.size(), core.find(',') - expects.size()), "_with_probability", "");
  } else if (core != "!!@" && whole != "(@)") {
    return false;
  }
  static const std::set<std::string> same_truth{"@",    "!!@",      "@?1:0", "@?true:false",
                                                "@!=0", "false||@", "0||@"};
  return same_truth.contains(core) && (contains(whole, "(@)") || contains(whole, "(@,"));
}

std::optional<ExpandedCall> expand_guards(MacroTokens call, const MacroLookup& macros) {
  const auto holds_if = [&](const std::string& name) {
    return !names_an_assertion(name) &&
           macro_mentions(name, macros, [](const std::string& text) { return text == "if"; });
  };
  return Expander(macros, holds_if).run(std::move(call));
}

bool needs_space(const MacroToken& before, const MacroToken& token) {
  const auto is_wordy = [](char c) { return is_word_byte(c) || c == '"' || c == '\''; };
  const auto is_sign = [&](char c) { return !is_wordy(c) && !contains("()[]{},;", std::string_view(&c, 1)); };
  const char last = before.text.back();
  const char first = token.text.front();
  // `0xE+1` is one token.
  const bool follows_number = std::isdigit(static_cast<unsigned char>(before.text.front())) != 0;
  return token.follows_space || (is_wordy(last) && is_wordy(first)) ||
         (is_sign(first) && first != '!' && (is_sign(last) || follows_number));
}

}  // namespace reproof::scan
