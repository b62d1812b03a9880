#pragma once
// A mutant that does not parse fails every check that loads it, and proves nothing.

#include "runner/workspace/workspace.hpp"

namespace reproof {

enum class SyntaxStage {
  BeforeBuild,
  /// The suite has failed, and printed a compiler's error.
  AfterCompileError,
};

/// How its language's parser failed, if that accepts the original file and not the mutated one. Otherwise a
/// success.
JobEnding check_syntax(const TrialSetup& setup, const TrialEnvironment& environment, SyntaxStage stage,
                       const StopTime& deadline, CellLog& log);

}  // namespace reproof
