#pragma once

#include <stdexcept>
#include <string>

namespace reproof {

enum class ExitCode { Ok = 0, Finding = 1, BadInput = 2, TreeUnsafe = 3, RedBaseline = 4, Deadline = 5 };

/// A failure whose message is written for the user: it names the cause and, where there is one, the fix.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, ExitCode code = ExitCode::BadInput)
      : std::runtime_error(message), code_(code) {}

  [[nodiscard]] ExitCode code() const { return code_; }

 private:
  ExitCode code_;
};

/// Throws an Error that reads "`what`: <the text of errno>".
[[noreturn]] void throw_errno(const std::string& what);

}  // namespace reproof
