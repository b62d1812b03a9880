#pragma once

#include "project/project.hpp"
#include "runner/supervisor/supervisor.hpp"
#include "support/cell_log.hpp"

namespace reproof {

/// Runs a job, and logs its line, its output and its ending. `also` gets all of the output.
JobEnding run_logged(CellLog& log, Supervisor& supervisor, const Job& job, const StopTime& deadline,
                     const OutputSink& also = {}, const std::function<bool()>& has_failed = {});

/// Writes `.reproof/logs/NAME.log` and returns that path.
std::string save_log(const CellLog& log, const Project& project, const std::string& name);

}  // namespace reproof
