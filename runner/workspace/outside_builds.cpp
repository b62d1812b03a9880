#include "runner/workspace/outside_builds.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

#include "project/toolchains/caches.hpp"
#include "support/ascii.hpp"
#include "support/descriptor.hpp"
#include "support/environment.hpp"

namespace reproof {
namespace {

std::string opening_of(const fs::path& file) {
  std::string bytes(std::min<std::uintmax_t>(fs::file_size(file), 4 << 20), '\0');
  const Descriptor handle(::open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  bytes.resize(static_cast<size_t>(std::max<ssize_t>(::read(handle.get(), bytes.data(), bytes.size()), 0)));
  return bytes;
}

bool is_compiled_code(std::string_view bytes) {
  // ELF, archives, LLVM bitcode, Java classes, WebAssembly, and the zip files of jars and wheels.
  using namespace std::string_view_literals;
  constexpr std::array magics{"\177ELF"sv,          "!<ar"sv,  "BC\xC0\xDE"sv,
                              "\xCA\xFE\xBA\xBE"sv, "\0asm"sv, "PK\3\4"sv};
  return std::ranges::count(magics, bytes.substr(0, 4)) > 0;
}

std::set<std::string_view> words_in(std::string_view text) {
  constexpr std::size_t shortest = 3;
  std::set<std::string_view> words;
  while (!text.empty()) {
    const auto length = static_cast<size_t>(std::ranges::find_if_not(text, is_word_byte) - text.begin());
    if (length >= shortest) words.insert(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return words;
}

fs::path home_folder() {
  std::error_code absent;
  return fs::canonical(environment_variable("HOME"), absent);
}

fs::path common_ancestor(fs::path folder, const fs::path& other) {
  while (!is_within(other, folder)) folder = folder.parent_path();
  return folder;
}

}  // namespace

bool resembles(std::string_view text, std::string_view source) {
  const std::set<std::string_view> wanted = words_in(source);
  const std::set<std::string_view> found = words_in(text);
  const auto shared =
      std::ranges::count_if(wanted, [&](std::string_view word) { return found.contains(word); });
  return text == source ||
         (shared >= 3 && static_cast<size_t>(shared) * 3 >= std::min(wanted.size(), found.size()) * 2);
}

std::vector<fs::path> outside_build_outputs(const Observations& seen, const TrialSetup& setup,
                                            const std::vector<fs::path>& known) {
  std::vector<fs::path> outputs;
  if (setup.suite.has_no_outputs) return outputs;
  const bool is_build_step = setup.warm_up && !setup.suite.build.empty();
  for (const auto& [file, change] : seen.changes) {
    std::error_code absent;
    if (change.was_only_appended_to || is_within_any(file, known) ||
        !fs::is_regular_file(fs::symlink_status(file, absent)) || fs::is_empty(file, absent) ||
        is_shared_download(file))
      continue;
    const std::string bytes = is_build_step ? "" : opening_of(file);
    const auto is_its_source = [&](const auto& target) { return resembles(bytes, target->bytes); };
    if (is_build_step || is_compiled_code(bytes) || std::ranges::any_of(setup.suite.targets, is_its_source))
      outputs.push_back(file);
  }
  return outputs;
}

fs::path work_folder(const Project& project) {
  return is_within(home_folder(), project.top) ? project.root : project.top;
}

bool is_common_folder(const fs::path& folder, const Project& project) {
  const fs::path home = home_folder();
  return (is_within(project.root, folder) && !is_within(folder, project.top)) || is_within(home, folder) ||
         folder == home / ".cache" || folder.parent_path() == "/" || folder == "/var/tmp" ||
         folder == "/dev/shm";
}

std::vector<fs::path> folders_holding(const std::vector<fs::path>& files, const Project& project) {
  const fs::path home = home_folder();
  // By the outermost folder that is not common.
  std::map<fs::path, fs::path> narrowest;
  for (const fs::path& file : files) {
    fs::path outermost = file.parent_path();
    while (!is_common_folder(outermost, project) && !is_common_folder(outermost.parent_path(), project))
      outermost = outermost.parent_path();
    // A cache spreads its files by their digests, so one build shows only some of its folders.
    const bool is_cache = outermost.parent_path() == home / ".cache" ||
                          (outermost.parent_path() == home && outermost.filename().string().starts_with('.'));
    fs::path& folder =
        narrowest.try_emplace(outermost, is_cache ? outermost : file.parent_path()).first->second;
    folder = common_ancestor(folder, file);
  }
  std::vector<fs::path> folders;
  folders.reserve(narrowest.size());
  for (auto& group : narrowest) folders.push_back(std::move(group.second));
  return folders;
}

std::string describe_outside_build(const fs::path& output) {
  return "the suite builds in " + output.string() + ", outside the project";
}

}  // namespace reproof
