// What the workspaces share in confining a mutant.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "runner/supervisor/job_rules.hpp"

namespace reproof {

/// The TCP ports that listen on this network now, and the UDP ports that are bound.
std::set<int> ports_in_use();

/// The paths of the Unix sockets that are bound on this network now.
std::vector<fs::path> sockets_in_use();

/// What jobs tried beyond `open` folders, and beyond their own servers if `refuses_services`, with the flags
/// that allow it. Empty if nothing.
std::string describe_refusals(const Observations& seen, const std::vector<fs::path>& open,
                              bool refuses_services);

/// The nearest folder above `path` that exists.
fs::path existing_parent(const fs::path& path);

/// Why mutants cannot be confined without namespaces. Empty if they can.
std::string why_no_landlock();

/// Adds a folder for each further disk on which `seen` shows a change outside `known`.
void add_written_disks(const Observations& seen, const std::vector<fs::path>& known,
                       std::vector<fs::path>& disks);

/// Throws an Error that names the disk and TMPDIR, if the disk of the run's temporary folder is full.
void require_space_in(const fs::path& scratch);

}  // namespace reproof
