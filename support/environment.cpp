#include "support/environment.hpp"

#include <unistd.h>

#include <cstdlib>

namespace reproof {
namespace {

void set_variables(const Environment& values) {
  for (const auto& [name, value] : values) ::setenv(name.c_str(), value.c_str(), 1);
}

}  // namespace

std::string environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

Environment whole_environment() {
  Environment variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos)
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

ScopedVariables::ScopedVariables(const Environment& values) {
  for (const auto& [name, value] : values) old_[name] = environment_variable(name);
  set_variables(values);
}

ScopedVariables::~ScopedVariables() { set_variables(old_); }

}  // namespace reproof
