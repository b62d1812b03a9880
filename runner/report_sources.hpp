#pragma once

#include "project/project.hpp"
#include "reports/result.hpp"
#include "runner/plan/plan.hpp"

namespace reproof {

/// Lets a report stand alone: adds the text of the files that its cells mutate, each cell's place in it, and
/// where the project lies in its repository.
void attach_sources(Report& report, const Plan& plan, const Project& project);

}  // namespace reproof
