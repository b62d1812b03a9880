#pragma once
// As much of a preprocessor as it takes to write out a macro that holds a guard.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "mutator/candidate.hpp"

namespace reproof::scan {

struct MacroToken {
  std::string text;
  bool follows_space = false;
  /// Its place among the tokens of the call, if it is one of them and the macro uses it in no other way.
  std::optional<std::size_t> origin;
  /// It names a macro that the preprocessor would have expanded before it got here.
  bool is_overdue = false;
};

using MacroTokens = std::vector<MacroToken>;

struct Macro {
  bool takes_arguments = false;
  /// The last parameter takes all that is left.
  bool is_variadic = false;
  std::vector<std::string> parameters;
  MacroTokens body;
};

/// From the tokens behind `#define`.
Macro read_macro(const MacroTokens& definition);

/// The macros that are defined at some point of a unit. Null for any other name.
using MacroLookup = std::function<const Macro*(const std::string&)>;

/// Whether `fits` holds for a token of the macro, or of any that it uses.
bool macro_mentions(const std::string& name, const MacroLookup& macros,
                    const std::function<bool(const std::string&)>& fits);

/// The macro is true exactly when its one argument is, as `UNLIKELY` is.
bool is_hint(const std::string& name, const MacroLookup& macros);

struct ExpandedCall {
  MacroTokens tokens;
  /// The macros that were written out.
  std::vector<std::string> names;
};

/// Writes out the call, and the macros within that hold an `if`. The others stay, since the project's
/// compiler may define them otherwise. Nothing if the result might not mean the same.
std::optional<ExpandedCall> expand_guards(MacroTokens call, const MacroLookup& macros);

/// Whether a space must or did stand between the two.
bool needs_space(const MacroToken& before, const MacroToken& token);

}  // namespace reproof::scan
