#pragma once
// A guard that a macro holds is found in a copy of the file, in which each such call is written out.

#include "mutator/generate/suppressions.hpp"
#include "mutator/languages/c/macros.hpp"
#include "mutator/languages/c/syntax.hpp"

namespace reproof::scan {

/// The macro calls that hold a guard, in order.
std::vector<Range> calls_with_guards(const Syntax& syntax);

MacroTokens tokens_of_call(const Syntax& syntax, const Range& call);

struct CallToWriteOut {
  Range call;
  MacroTokens tokens;
  bool may_vary = false;
};

/// The copy, with its `source` and `expansions` only. Each line keeps its number.
Syntax with_calls_written_out(const Syntax& syntax, const std::vector<CallToWriteOut>& calls);

/// Adds to the findings of `syntax` those of its copy that lie in a call, as changes of the file itself.
void add_macro_findings(Findings& findings, const Syntax& syntax, const Findings& in_copy,
                        const Suppressions& suppressions);

}  // namespace reproof::scan
