#include "smoke/janitor.hpp"

#include <sys/stat.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace reproof::smoke {

// Unlike a TempDir, the folder is named before it exists, so that it never exists without its clean-up.
Scratch::Scratch(std::string_view prefix)
    : path_(fs::canonical(fs::temp_directory_path()) / (std::string(prefix) + "-" + random_hex(8))),
      cleanup_(removal_line(path_)) {
  if (::mkdir(path_.c_str(), S_IRWXU) != 0) throw_errno("cannot create " + path_.string());
}

Scratch::~Scratch() { remove_tree(path_); }

}  // namespace reproof::smoke
