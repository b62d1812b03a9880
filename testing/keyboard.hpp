#pragma once

#include <string>

#include "support/process.hpp"

namespace reproof::testing {

/// A program on a pseudo-terminal that is its controlling one.
class Keyboard {
 public:
  explicit Keyboard(const Command& command);

  void type(std::string_view keys) const;
  /// Reads up to the end of `text`, and returns what came since the last call. Throws, with what it read, if
  /// the text does not come.
  std::string await(std::string_view text);
  ExitStatus wait() { return program_.wait(); }

 private:
  Descriptor master_;
  /// Held open, since reading the master fails while nobody has this end.
  Descriptor slave_;
  Process program_;
  std::string unread_;
};

}  // namespace reproof::testing
