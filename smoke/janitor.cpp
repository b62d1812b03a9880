#include "smoke/janitor.hpp"

#include <sys/stat.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace reproof::smoke {
namespace {

/// Several rounds, since a server that is being killed at the same time may still add a file.
std::string removal_of(const fs::path& folder) {
  const std::string word = shell_quote(folder.string());
  return "for round in 1 2 3; do chmod -R u+rwX " + word + "; rm -rf " + word + "; sleep 0.1; done";
}

}  // namespace

Janitor::Janitor(const std::string& line)
    : lifeline_(make_pipe()),
      shell_(shell("read -r nothing; " + line, "/"), {.input = lifeline_.read.get()}) {
  lifeline_.read.close();
}

// Unlike a TempDir, the folder is named before it exists, so that it never exists without its janitor.
Scratch::Scratch(std::string_view prefix)
    : path_(fs::canonical(fs::temp_directory_path()) / (std::string(prefix) + "-" + random_hex(8))),
      janitor_(removal_of(path_)) {
  if (::mkdir(path_.c_str(), S_IRWXU) != 0) throw_errno("cannot create " + path_.string());
}

Scratch::~Scratch() { remove_tree(path_); }

}  // namespace reproof::smoke
