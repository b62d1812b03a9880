#pragma once

#include <map>

#include "runner/grading/grade.hpp"

namespace reproof {

/// What the trials of one cell showed. The verdict is made afresh from them.
struct SavedCell {
  /// What the baseline showed for this cell; the trials were read against that.
  std::string baseline;
  std::vector<Trial> trials;
  Milliseconds duration{0};
  std::string log;
  /// No run that was still to come could have put it in doubt.
  bool is_settled = false;
};

/// Where results are kept for `--resume`. Cells go by their ids. Not thread-safe.
class SavedResults {
 public:
  virtual ~SavedResults() = default;

  /// What an earlier run saved under the same conditions.
  [[nodiscard]] virtual const std::map<std::string, SavedCell>& inherited() const = 0;
  /// Why `--resume` inherited nothing. Empty if it did.
  [[nodiscard]] virtual const std::string& refusal() const = 0;

  virtual void save(const std::string& id, const SavedCell& cell) = 0;
  virtual void set_settled(const std::vector<std::string>& ids, bool is_settled) = 0;
};

}  // namespace reproof
