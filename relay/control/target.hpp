#pragma once

#include <map>
#include <string>
#include <vector>

namespace reproof::relay {

/// A request's path and query, percent-decoded.
struct Target {
  /// Without empty ones.
  std::vector<std::string> segments;
  std::map<std::string, std::string> query;

  static Target parse(std::string_view text);
};

}  // namespace reproof::relay
