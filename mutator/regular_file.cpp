#include "mutator/regular_file.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include "mutator/limits.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace reproof {

std::string read_regular_file(const fs::path& path, const std::string& shown, std::size_t limit) {
  const std::string failure = "cannot read " + shown;
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) throw_errno(failure);
  if (S_ISDIR(status.st_mode)) throw Error(shown + " is a folder; name a file");
  if (!S_ISREG(status.st_mode)) throw Error(shown + " is not a regular file");
  if (static_cast<std::size_t>(status.st_size) > limit) {
    throw Error(fmt::format("{} has {} bytes, over the limit of {} MiB; split it", shown, status.st_size,
                            limit / limits::mebibyte));
  }
  auto bytes = try_read_file(path);
  if (!bytes) throw_errno(failure);
  return std::move(*bytes);
}

}  // namespace reproof
