#pragma once

#include <functional>

#include "mutator/languages/c/compile_database.hpp"
#include "mutator/languages/c/syntax.hpp"

namespace reproof::scan {

/// The source of a file that is wanted, or null. The path is absolute, with links resolved.
using WantedSource = std::function<std::shared_ptr<const Source>(const fs::path&)>;

/// Writing out the macros that hold guards takes a second parse.
enum class GuardMacros { WrittenOut, LeftAlone };

/// The wanted files that `unit` is made of. Throws an Error with the diagnostics if it does not parse, or if
/// there is no libclang. `opened` gets every file that it read, by the name that found it. Thread-safe.
std::vector<Syntax> parse(const Unit& unit, const WantedSource& wanted,
                          GuardMacros macros = GuardMacros::LeftAlone,
                          std::vector<std::string>* opened = nullptr);

/// A file's tokens without its comments, with no flags and no headers. Throws an Error if there is no
/// libclang.
std::vector<Range> tokens_of(const std::shared_ptr<const Source>& source);

/// The libclang that `parse` uses: its version and file. Throws an Error that says why there is none.
std::string describe_libclang();

}  // namespace reproof::scan
