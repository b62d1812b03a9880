#include "support/quoting.hpp"

#include "support/text.hpp"

namespace reproof {

std::string excerpt(std::string_view text) {
  constexpr size_t longest = 160;
  return "\"" + printable(replace_all(replace_all(shortened(text, longest), "\n", "\\n"), "\t", "\\t")) +
         "\"";
}

std::string located(const std::string& place, const std::string& message) {
  return place.empty() ? message : place + ": " + message;
}

}  // namespace reproof
