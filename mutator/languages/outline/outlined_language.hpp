#pragma once

#include <string>
#include <utility>

#include "mutator/languages/outline/site_mutants.hpp"

namespace reproof::scan {

/// A language whose parser gives an Outline. It supplies only that parser, and texts.
class OutlinedLanguage : public Language {
 public:
  /// Calls `use`, from any thread, with each file's outline. By default it runs the `parser`.
  virtual void outline(const ParseRequest& request, const std::function<void(Outline)>& use) const {
    read_outlines(parser(request.project.root), request, use);
  }
  [[nodiscard]] virtual const Spelling& spelling() const = 0;

  [[nodiscard]] bool marks_programs() const override { return false; }
  std::vector<std::string> find_candidates(const ParseRequest& request, const OperatorChoice& operators,
                                           Sources& sources, CandidateSet& found) const override;
  [[nodiscard]] Insertion switch_for(const Candidate& candidate, std::size_t slot) const override;
  [[nodiscard]] Insertion probe_for(const Candidate& candidate, std::size_t slot,
                                    AtCompileTime) const override;
  void probe_changes(const ParseRequest& request,
                     const std::multimap<std::size_t, const FileChange*>& changes,
                     Probes& probes) const override;
  [[nodiscard]] Mutant instrumented(std::vector<Insertion> insertions, const fs::path& table,
                                    std::size_t slots) const override;
  [[nodiscard]] std::set<std::size_t> blamed_slots(const std::vector<Insertion>& insertions,
                                                   std::string_view build_output) const override;
  void ease_build(Mutant& mutant, const Candidate& candidate) const override;
  [[nodiscard]] Mutant reworded(std::span<const Candidate* const> candidates) const override;
  [[nodiscard]] std::map<std::string, Includers> includers_of(const fs::path&, const std::vector<fs::path>&,
                                                              const std::set<std::string>&,
                                                              Sources&) const override {
    return {};
  }

 protected:
  [[nodiscard]] virtual OutlineParser parser(const fs::path& /*root*/) const { return {}; }

  /// An expression that records a hit, and is true if the slot's mutant is on.
  [[nodiscard]] virtual std::string is_on(std::size_t slot, std::string_view differs) const = 0;
  /// Around a condition, to give one of two others.
  [[nodiscard]] virtual Around choosing(const std::string& if_true, const std::string& if_false) const = 0;
  /// Around an expression, to give `other` in its place if `condition` holds.
  [[nodiscard]] virtual Around replacing(const std::string& condition, const std::string& other) const = 0;
  /// Around a function's body, to leave at once if `condition` holds.
  [[nodiscard]] virtual Around emptying(const std::string&) const { return {}; }
  /// Around a statement, to evaluate `expression` first.
  [[nodiscard]] virtual Around preceding(const std::string& expression, ProbePoint::Form form) const = 0;
  /// Around a candidate, to change its text and no behaviour.
  [[nodiscard]] virtual Around rewording(const Candidate& candidate) const = 0;
  /// `settings` is a JSON object that names the table and gives its layout.
  [[nodiscard]] virtual Splice runtime(const Source& source, std::size_t prologue,
                                       const std::string& settings) const = 0;
  /// What keeps type checkers, linters and coverage from minding a changed file. Its text may be empty.
  [[nodiscard]] virtual Splice exemptions(const Source&) const { return {}; }

  /// Puts `added` among the splices of `change`, before any at the same offset.
  static void add_splice(FileChange& change, Splice added);
};

}  // namespace reproof::scan
