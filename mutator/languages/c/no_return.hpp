#pragma once

#include "mutator/languages/c/libclang.hpp"

namespace reproof::scan {

/// The callee is declared not to return, or its body in this unit ends in a `throw` or in such a call.
bool does_not_return(CXCursor call);

}  // namespace reproof::scan
