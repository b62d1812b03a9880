#pragma once

#include <string>

#include "support/files.hpp"

namespace reproof::scan {

/// The code that gives an instrumented file REPROOF_ON(slot, differs). It is valid from C89 and C++98 on, and
/// includes nothing.
std::string runtime_source(const fs::path& table, std::size_t slots);

/// What opens the file: the runtime and its `probe_mark`. It leaves line numbers as they were.
std::string file_prologue(const std::string& runtime, const std::string& file);

/// Lines that turn off the warnings which a mutant or its switch may raise.
std::string warning_pragmas();

}  // namespace reproof::scan
