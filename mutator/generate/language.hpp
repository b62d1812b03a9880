#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>

#include "mutator/edit/mutant.hpp"
#include "mutator/generate/candidate_set.hpp"
#include "mutator/generate/operators.hpp"
#include "project/project.hpp"

namespace reproof::scan {

/// Text around a range of a source, which puts one slot of the switch table to use.
struct Insertion {
  std::shared_ptr<const Source> source;
  Range range;
  std::size_t slot = 0;
  std::string before;
  std::string after;
  /// If set, the range declares this variable, and the text goes around a test of it that is added behind.
  std::string variable;
  Includers includers;
  /// Where its file can take a runtime.
  std::size_t prologue = 0;
  /// If set, the range is a macro call, and the text goes around this part of its expansion.
  PlaceInMacro expansion;
  /// Its file is built under the project's own warnings, as a written mutant is.
  bool keeps_warnings = false;
};

/// What a reach probe does if the compiler itself evaluates the code.
enum class AtCompileTime { BreakTheBuild, RecordNothing };

struct Probes {
  std::vector<Insertion> insertions;
  /// The slots whose mutants may matter although no insertion of theirs runs.
  std::set<std::size_t> partial;
};

/// Files of one language, and where to learn how they are built.
struct ParseRequest {
  const Project& project;
  std::vector<std::shared_ptr<const Source>> files;
  /// Folders to look in, or the very file that describes the build.
  std::vector<fs::path> builds;
  unsigned jobs = 1;
  /// The suite's line, whose flags may choose the code that is built.
  std::string command;
  /// A file that does not parse is passed over, and is no error.
  bool skips_unparsed = false;
};

/// All that a scan or a probe needs of one programming language. A method that parses throws an Error if it
/// cannot.
class Language {
 public:
  virtual ~Language() = default;

  /// As a `ScanSuite` names it.
  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual bool owns(const fs::path& file) const = 0;

  /// Whether this text is a test's, whatever its file is called.
  [[nodiscard]] virtual bool is_test(const fs::path& file, std::string_view text) const = 0;

  /// Whether a program may hold an old copy of a file, and shows by a `probe_mark` that it does not.
  [[nodiscard]] virtual bool marks_programs() const { return true; }

  /// Returns the files that no build holds.
  virtual std::vector<std::string> find_candidates(const ParseRequest& request,
                                                   const OperatorChoice& operators, Sources& sources,
                                                   CandidateSet& found) const = 0;

  /// Puts the candidate behind the switch, and lets a probe see whether it would differ.
  [[nodiscard]] virtual Insertion switch_for(const Candidate& candidate, std::size_t slot) const = 0;

  /// Only records that the candidate's expression runs.
  [[nodiscard]] virtual Insertion probe_for(const Candidate& candidate, std::size_t slot,
                                            AtCompileTime manner) const = 0;

  /// Adds probes that record whether the code which a change replaces runs. The key is its slot.
  virtual void probe_changes(const ParseRequest& request,
                             const std::multimap<std::size_t, const FileChange*>& changes,
                             Probes& probes) const = 0;

  /// Puts written changes behind their slots' switches. One that must have a build of its own gets no
  /// insertion.
  [[nodiscard]] virtual std::vector<Insertion> switch_changes(
      const ParseRequest&, const std::multimap<std::size_t, const FileChange*>&) const {
    return {};
  }

  /// If `command` is its tool's own line to compile and run tests: the line that only compiles them.
  [[nodiscard]] virtual std::string compiling_line(const std::string& /*command*/) const { return ""; }

  /// The insertions, and the runtime that they call, as one edit of the tree.
  [[nodiscard]] virtual Mutant instrumented(std::vector<Insertion> insertions, const fs::path& table,
                                            std::size_t slots) const = 0;

  /// The slots that a failed build's output points at, as narrowly as it allows.
  [[nodiscard]] virtual std::set<std::size_t> blamed_slots(const std::vector<Insertion>& insertions,
                                                           std::string_view build_output) const = 0;

  /// Makes the candidate's own build as sure to compile it as the switched one. What it adds has no lines,
  /// and comes before the mutant's splice.
  virtual void ease_build(Mutant& mutant, const Candidate& candidate) const = 0;

  /// Whether the build of a single mutant changes its includers from the start. If not, it is tried again
  /// with them once it has failed in a way that `blames_includers`.
  [[nodiscard]] virtual bool always_changes_includers() const { return true; }
  [[nodiscard]] virtual bool blames_includers(std::string_view /*output*/) const { return false; }

  /// Keeps a written mutant, or an includer, from failing only for the types that the mutant no longer
  /// narrows.
  virtual void ease_written(FileChange&) const {}
  /// Changes the text at each candidate at least as much as its mutant does, and no behaviour.
  [[nodiscard]] virtual Mutant reworded(std::span<const Candidate* const> candidates) const = 0;

  /// By file: those that are changed along with it. It parses nothing.
  [[nodiscard]] virtual std::map<std::string, Includers> includers_of(const fs::path& root,
                                                                      const std::vector<fs::path>& builds,
                                                                      const std::set<std::string>& files,
                                                                      Sources& sources) const = 0;
};

}  // namespace reproof::scan
