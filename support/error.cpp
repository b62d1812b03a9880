#include "support/error.hpp"

#include <cerrno>
#include <system_error>

namespace reproof {

void throw_errno(const std::string& what) {
  const int number = errno;
  throw Error(what + ": " + std::generic_category().message(number));
}

}  // namespace reproof
