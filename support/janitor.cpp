#include "support/janitor.hpp"

#include "support/text.hpp"

namespace reproof {

CleanupOnDeath::CleanupOnDeath(const std::string& line)
    : lifeline_(make_pipe()),
      shell_(shell("read -r nothing; " + line, "/"), {.input = lifeline_.read.get()}) {
  lifeline_.read.close();
}

std::string removal_line(const std::filesystem::path& folder) {
  const std::string word = shell_quote(folder.string());
  return "for round in 1 2 3; do chmod -R u+rwX " + word + "; rm -rf " + word + "; sleep 0.1; done";
}

}  // namespace reproof
