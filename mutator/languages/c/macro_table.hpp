#pragma once

#include <map>
#include <string>
#include <vector>

#include "mutator/languages/c/libclang.hpp"
#include "mutator/languages/c/macros.hpp"

namespace reproof::scan {

/// The macros of a parsed unit, which must outlive it. A point is a place among the unit's top cursors.
class MacroTable {
 public:
  MacroTable(CXTranslationUnit parsed, const std::vector<CXCursor>& top);

  [[nodiscard]] MacroLookup at(std::size_t point);

  /// Its file defines it more than once, so another build or compiler may see another macro.
  [[nodiscard]] bool varies(const std::string& name, std::size_t point);

 private:
  struct Definition {
    std::size_t point = 0;
    CXCursor cursor;
    /// Read when it is first asked for.
    std::optional<Macro> macro;
  };

  Definition* find(const std::string& name, std::size_t point);

  CXTranslationUnit parsed_;
  std::map<std::string, std::vector<Definition>> by_name_;
};

}  // namespace reproof::scan
