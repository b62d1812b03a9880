#pragma once

#include <string>
#include <vector>

#include "reports/result.hpp"

namespace reproof {

struct ShardReport {
  /// For messages.
  std::string file;
  Report report;
};

/// The report that one run would have given. Throws an Error that names the files unless these are all the
/// shards of one run, each once and each finished.
Report merge_shards(std::vector<ShardReport> shards);

}  // namespace reproof
