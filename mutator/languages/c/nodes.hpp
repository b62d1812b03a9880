#pragma once

#include <optional>

#include "mutator/languages/c/libclang.hpp"
#include "mutator/languages/c/syntax.hpp"

namespace reproof::scan {

struct Place {
  CXFile file = nullptr;
  unsigned offset = 0;
};

/// For text from a macro, the start of the macro's call.
Place place_of(CXSourceLocation location);

std::vector<CXCursor> children_of(CXCursor cursor);

bool is_function(CXCursorKind kind);

/// The tree below `cursor`, as far as it lies in `file`. `syntax` has the file's macro calls.
std::optional<Node> to_node(CXCursor cursor, CXFile file, const Syntax& syntax);

}  // namespace reproof::scan
