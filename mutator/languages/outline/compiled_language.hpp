#pragma once

#include "mutator/languages/outline/changed_bodies.hpp"

namespace reproof::scan {

/// Where a compiler puts an error, from 1.
struct ErrorPlace {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;
};

/// Reads "file:line:column", whatever follows it.
std::optional<ErrorPlace> error_place_in(std::string_view text);

/// An outlined language whose compiler may refuse a switch. Each switch stands between comments with its
/// slot, so that an error blames that one and not all on its line.
class CompiledLanguage : public OutlinedLanguage {
 public:
  [[nodiscard]] std::vector<Insertion> switch_changes(
      const ParseRequest& request, const std::multimap<std::size_t, const FileChange*>& changes) const final;
  [[nodiscard]] Mutant instrumented(std::vector<Insertion> insertions, const fs::path& table,
                                    std::size_t slots) const final;
  [[nodiscard]] std::set<std::size_t> blamed_slots(const std::vector<Insertion>& insertions,
                                                   std::string_view build_output) const override;

 protected:
  /// Around the original body, to run the copy in its place while the switch is on. Nothing if the compiler
  /// or a test might judge that otherwise than the changed file.
  [[nodiscard]] virtual std::optional<Around> body_switch(const ChangedBody& body) const = 0;
  [[nodiscard]] virtual std::vector<ErrorPlace> errors_in(std::string_view build_output) const = 0;
  /// Whether a column counts characters, and not bytes.
  [[nodiscard]] virtual bool counts_characters() const = 0;
  /// Adds what the switches of `mutant` need beside the runtimes. It may depend only on `insertions`.
  virtual void complete(Mutant& mutant, const std::vector<Insertion>& insertions) const = 0;

  [[nodiscard]] Around preceding(const std::string& expression, ProbePoint::Form form) const override {
    return form == ProbePoint::Form::Statement ? Around(expression + "; ", "")
                                               : Around("{ " + expression + "; ", " }");
  }
  [[nodiscard]] Around rewording(const Candidate& candidate) const override;

  /// `command` with `flag`, if it is just `program test` with arguments. Else empty.
  static std::string with_test_flag(const std::string& command, std::string_view program,
                                    std::string_view flag);

  /// The runtime's `text`, with the value of each of its settings in place of `SETTING_name`. The table's
  /// path becomes a literal in ASCII.
  static std::string with_settings(std::string_view text, const std::string& settings);
};

}  // namespace reproof::scan
