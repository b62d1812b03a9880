#pragma once
// What a trial learns of its checks beside the console: from plug-ins, a JUnit file, the relay, and by
// asking.

#include "checks/transcript.hpp"
#include "runner/workspace/workspace.hpp"

namespace reproof {

fs::path plugin_folder(const TrialEnvironment& environment);

/// Has the frameworks that `job` starts report their results.
void attach_to_frameworks(const TrialSetup& setup, const TrialEnvironment& environment, Job& job);

/// A chunk of the console, as it arrives.
void feed_console(TranscriptReader& reader, std::string_view chunk);

/// Follows the suite's `job`, whose `ending` becomes a cancellation if this is cut short. Returns why the
/// fixture's `junit` file could not be read, or nothing.
std::string gather_results(const TrialSetup& setup, const TrialEnvironment& environment, const Job& job,
                           const StopTime& deadline, JobEnding& ending, TranscriptReader& reader);

}  // namespace reproof
