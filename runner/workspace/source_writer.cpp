#include "runner/workspace/source_writer.hpp"

#include <algorithm>

#include "project/file_kinds.hpp"

namespace reproof {

SourceWriter::Versions SourceWriter::for_warm_up(const TrialSetup& setup) {
  const Suite& suite = setup.suite;
  Versions versions;
  for (const auto& source : suite.targets) {
    stamps_.saw(source->file, source->bytes, mtime_of(project_.root / source->file));
    if (suite.build.empty() && !suite.has_compiled_target)
      stamps_.follow_last_run(project_, source->file, source->bytes.size());
    versions.emplace_back(source->file, source->bytes);
  }
  std::ranges::move(for_mutant(setup), std::back_inserter(versions));
  return versions;
}

SourceWriter::Versions SourceWriter::for_substitutes(const std::vector<FileChange>& changes) {
  Versions versions;
  for (const FileChange& change : changes) {
    const Source& source = *change.source;
    stamps_.saw(source.file, source.bytes, std::min(mtime_of(project_.root / source.file), WallClock::now()));
    versions.emplace_back(source.file, mutated_bytes(change));
  }
  return versions;
}

SourceWriter::Versions SourceWriter::for_mutant(const TrialSetup& setup) {
  Versions versions;
  if (setup.mutant == nullptr) return versions;
  for (const FileChange& change : setup.mutant->changes)
    versions.emplace_back(change.source->file, mutated_bytes(change));
  return versions;
}

FileTime SourceWriter::write(const TrialEnvironment& environment, const Versions& versions) {
  FileTime latest;
  for (const auto& [file, bytes] : versions) {
    std::unique_lock lock(mutex_);
    const FileTime stamp = stamps_.next(file, bytes, WallClock::now());
    lock.unlock();
    environment.supervisor.write(environment.root / file, bytes, stamp);
    for (auto [link, end] = links_.equal_range(file); link != end; ++link)
      environment.supervisor.write(link->second, bytes, stamp);
    if (is_build_description(file)) wait_for_stamp(stamp);
    latest = std::max(latest, stamp);
  }
  return latest;
}

}  // namespace reproof
