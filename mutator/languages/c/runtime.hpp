#pragma once

#include <string>

#include "support/files.hpp"

namespace reproof::scan {

/// The code that opens each instrumented file, and gives it REPROOF_ON(slot, differs) . It is valid from C89
/// and C++98 on, includes nothing, and leaves line numbers as they were.
std::string runtime_source(const fs::path& table, std::size_t slots);

/// Lines that turn off the warnings which a mutant or its switch may raise.
std::string warning_pragmas();

}  // namespace reproof::scan
