#pragma once

#include "testing/sample_project.hpp"

namespace reproof::testing {

/// A make project with a compile database. `library` is scanned, and `checks` is the body of the suite's
/// `main`.
class ScannedProject : public SampleProject {
 public:
  enum class Language { C89, Cpp20 };

  ScannedProject(const std::string& library, const std::string& declarations, const std::string& checks,
                 Language language = Language::C89);

  /// With a long timeout, since tests run on loaded machines.
  [[nodiscard]] Outcome scan(Words flags = {}) const;

  const std::string library_file;
};

/// A scan of any project, with a long timeout.
Outcome scan_of(const SampleProject& project, Words flags);

/// The given key of each cell.
Words column(const Outcome& outcome, const std::string& key);

/// The given key of the one mutant with this operator and original text.
std::string of(const Outcome& outcome, const std::string& operator_name, const std::string& original,
               const std::string& key = "verdict");

}  // namespace reproof::testing
