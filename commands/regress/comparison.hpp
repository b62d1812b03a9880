#pragma once

#include "commands/regress/result.hpp"

namespace reproof::regress {

/// Each of `explanations` is `ID=WHY`, where `*` in the id matches any text.
Comparison compare(const std::vector<TestResult>& base, const std::vector<TestResult>& head,
                   const std::vector<std::string>& explanations);

Totals totals_of(const std::vector<TestResult>& tests);

}  // namespace reproof::regress
