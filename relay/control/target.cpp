#include "relay/control/target.hpp"

#include "support/text.hpp"

namespace reproof::relay {

Target Target::parse(std::string_view text) {
  Target target;
  const size_t path_end = std::min(text.find('?'), text.size());
  for (const std::string_view segment : split(text.substr(0, path_end), '/')) {
    if (!segment.empty()) target.segments.push_back(percent_decoded(segment));
  }
  for (const std::string_view pair : split(text.substr(std::min(path_end + 1, text.size())), '&')) {
    if (pair.empty()) continue;
    const size_t name_end = std::min(pair.find('='), pair.size());
    target.query[percent_decoded(pair.substr(0, name_end))] =
        percent_decoded(pair.substr(std::min(name_end + 1, pair.size())));
  }
  return target;
}

}  // namespace reproof::relay
