#pragma once

#include <map>
#include <string>
#include <vector>

namespace reproof::scan {

/// libclang refuses many of GCC's flags, yet some define macros that decide which code is compiled, as
/// -fopenmp does. This asks the project's own compiler for them, once for each set of flags.
class CompilerMacros {
 public:
  /// The arguments that give libclang the macros of the flags that were `dropped`. `kept` opens with the
  /// compiler. None if it cannot be asked.
  const std::vector<std::string>& arguments_for(const std::vector<std::string>& kept,
                                                std::vector<std::string> dropped, bool is_c);

 private:
  std::map<std::vector<std::string>, std::vector<std::string>> known_;
};

}  // namespace reproof::scan
