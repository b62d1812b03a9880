#pragma once
// What a compiler would refuse in a changed function, and accepts in a copy of its body beside the original.

#include "mutator/languages/c/syntax.hpp"

namespace reproof::scan {

/// That is an error in a function's outermost block, and not in the copy, which is an inner one.
bool may_redeclare_a_parameter(const Syntax& syntax, const Node& function,
                               const std::vector<Splice>& splices);

/// Whether the changed file might leave a parameter, or something of the file's own, unused or only written.
bool may_drop_a_last_use(const Syntax& syntax, const Node& function, const std::vector<Splice>& splices);

}  // namespace reproof::scan
