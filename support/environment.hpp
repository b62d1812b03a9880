#pragma once
// This process's environment, which every command inherits.

#include <map>
#include <string>

namespace reproof {

using Environment = std::map<std::string, std::string>;

/// Empty if it is not set.
std::string environment_variable(const std::string& name);

Environment whole_environment();

/// Gives variables that are set other values for as long as it lives.
class ScopedVariables {
 public:
  explicit ScopedVariables(const Environment& values);
  ScopedVariables(const ScopedVariables&) = delete;
  ScopedVariables& operator=(const ScopedVariables&) = delete;
  ~ScopedVariables();

 private:
  Environment old_;
};

}  // namespace reproof
