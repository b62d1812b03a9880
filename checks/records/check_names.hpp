#pragma once
// Which of a suite's checks a failure, or a label, is about.

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "checks/records/names.hpp"

namespace reproof::output {

/// Opens the details of a check whose hook failed, and whose body did not.
inline constexpr std::string_view in_a_hook = "in a hook: ";

/// A check's pass and its failure may each have details of their own, as `limit holds (port 4711)` and `limit
/// holds: got 3` do. Both stand for one check, which goes by the text of its pass.
class CheckNames {
 public:
  /// The checks that passed at baseline.
  explicit CheckNames(const std::vector<std::string>& passed);

  /// Several if their passes differ only in numbers that the failure lacks, and none for a failed hook. A
  /// check that was not seen to pass is known by its failure from then on.
  std::vector<std::string> of_red(std::string_view red_check);

  /// The known checks that an `expectRed` fits best.
  [[nodiscard]] std::vector<std::string> named_by(const std::string& label) const;

 private:
  using Index = std::unordered_map<Hash, std::vector<std::size_t>>;

  [[nodiscard]] std::vector<std::string> look_up(const Index& index, Hash key) const;
  [[nodiscard]] std::vector<std::string> passes_of(std::string_view name, std::string_view rest) const;

  std::vector<std::string> names_;
  std::size_t longest_ = 0;
  Index by_text_;
  /// By each start of a pass that details follow.
  Index by_stem_;
  Index by_shape_;
  Index by_last_component_;
  std::unordered_set<Hash> never_passed_;
};

}  // namespace reproof::output
