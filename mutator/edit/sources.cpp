#include <fmt/format.h>

#include <algorithm>

#include "mutator/edit/mutant.hpp"
#include "mutator/edit/source_text.hpp"
#include "mutator/limits.hpp"
#include "mutator/regular_file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/quoting.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

std::string fix_for_missing(const fs::path& root, const std::string& file) {
  if (contains(file, "\\")) return "write the path with forward slashes";
  const fs::path folder = fs::path(file).parent_path();
  const std::string name = fs::path(file).filename().string();
  std::vector<std::string> neighbours;
  std::error_code failure;
  for (fs::directory_iterator entry(root / folder, failure), end; entry != end; entry.increment(failure)) {
    neighbours.push_back(entry->path().filename().string());
  }
  std::ranges::sort(neighbours);
  const auto closest = nearest(name, neighbours);
  if (closest && closest != name && edit_distance(name, *closest) <= name.size() / 3) {
    return "the nearest is " + excerpt((folder / *closest).string());
  }
  return "give its path from the project's root, " + printable(root.string());
}

/// The file's name from the root, with links resolved.
std::string real_name(const fs::path& root, const std::string& file) {
  const std::string shown = excerpt(file);
  if (file.empty() || file.find('\0') != std::string::npos) throw Error(shown + " is not a path");
  std::error_code failure;
  const fs::path real = fs::weakly_canonical(root / file, failure);
  if (failure) throw Error(fmt::format("cannot read {}: {}", shown, failure.message()));
  if (!is_within(real, root)) {
    throw Error(fmt::format("{} is outside the project, at {}; only files below {} can be mutated", shown,
                            printable(real.string()), printable(root.string())));
  }
  const fs::path name = real.lexically_relative(root);
  for (const fs::path& part : name) {
    if (part == ".git" || part == ".reproof") {
      throw Error(
          fmt::format("{} is inside {}, which is never mutated; name a source", shown, part.string()));
    }
  }
  if (!fs::exists(root / file, failure) && !failure) {
    throw Error(fmt::format("{} does not exist; {}", shown, fix_for_missing(root, file)));
  }
  return name.string();
}

}  // namespace

SourceText& Sources::text(const std::string& file) {
  if (const auto known = read_.find(file); known != read_.end()) return *known->second;
  const std::string name = real_name(root_, file);
  if (!read_.contains(name)) {
    std::string bytes = read_regular_file(root_ / name, excerpt(file), limits::target_bytes);
    read_[name] =
        std::make_shared<SourceText>(std::make_shared<const Source>(Source{name, std::move(bytes)}));
  }
  return *read_.emplace(file, read_.at(name)).first->second;
}

std::shared_ptr<const Source> Sources::get(const std::string& file) { return text(file).source(); }

}  // namespace reproof
