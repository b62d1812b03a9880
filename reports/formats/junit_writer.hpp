#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace reproof {

/// Every text is untrusted.
struct JunitCase {
  enum class Result { Passed, Failure, Error, Skipped };

  std::string name;
  Result result = Result::Passed;
  std::string type;
  std::string message;
  /// Harmless lines.
  std::string body;
  /// Tells it from another case of its name. By default, its number does.
  std::string id;
  std::string file;
  std::optional<std::size_t> line;
  std::optional<std::chrono::milliseconds> time;
};

struct JunitSuite {
  std::string name;
  std::vector<JunitCase> cases;
};

std::string write_junit(const std::vector<JunitSuite>& suites, std::chrono::milliseconds duration);

}  // namespace reproof
