#pragma once

#include "runner/grading/grade.hpp"
#include "runner/plan/plan.hpp"

namespace reproof {

/// What a kill of `control` would show about the code that `survivor` changes.
Evidence evidence_from(const Cell& control, const Cell& survivor);

}  // namespace reproof
