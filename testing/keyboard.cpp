#include "testing/keyboard.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof::testing {
namespace {

Descriptor open_master() {
  Descriptor master(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  if (!master || ::grantpt(master.get()) != 0 || ::unlockpt(master.get()) != 0)
    throw_errno("cannot open a pseudo-terminal");
  return master;
}

/// A session's leader takes control of the first terminal that it opens.
Command on_terminal(Command command, const std::string& terminal) {
  command.argv.insert(command.argv.begin(), {"sh", "-c", R"(exec "$@" <>"$0" >&0 2>&0)", terminal});
  return command;
}

}  // namespace

Keyboard::Keyboard(const Command& command)
    : master_(open_master()),
      slave_(::open(::ptsname(master_.get()), O_RDWR | O_NOCTTY | O_CLOEXEC)),
      program_(on_terminal(command, ::ptsname(master_.get()))) {}

void Keyboard::type(std::string_view keys) const {
  if (!write_all(master_.get(), keys)) throw_errno("cannot type");
}

std::string Keyboard::await(std::string_view text) {
  while (!contains(unread_, text)) {
    std::array<char, 4096> chunk{};
    const ssize_t size = wait_readable(master_.get(), std::chrono::minutes(1))
                             ? ::read(master_.get(), chunk.data(), chunk.size())
                             : 0;
    if (size <= 0)
      throw Error("the terminal never showed \"" + std::string(text) + "\": " + printable(unread_));
    unread_.append(chunk.data(), static_cast<size_t>(size));
  }
  std::string seen = unread_.substr(0, unread_.find(text) + text.size());
  unread_.erase(0, seen.size());
  return seen;
}

}  // namespace reproof::testing
