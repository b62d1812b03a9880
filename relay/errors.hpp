#pragma once

#include "support/error.hpp"

namespace reproof::relay {

/// No proxy, rule or toxic has that name.
class NotFound : public Error {
 public:
  using Error::Error;
};

/// The name or the address is taken.
class Conflict : public Error {
 public:
  using Error::Error;
};

}  // namespace reproof::relay
