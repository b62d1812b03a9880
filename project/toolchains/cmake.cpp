#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "project/files/listing.hpp"
#include "project/toolchains/cmake_build.hpp"
#include "project/toolchains/detection.hpp"
#include "support/ascii.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Values = std::map<std::string, std::string>;

/// Its entries are `NAME:TYPE=VALUE`.
Values read_cache(const fs::path& folder) {
  Values cache;
  const std::string text = text_of(folder / "CMakeCache.txt");
  for (const std::string_view line : split_lines(text)) {
    const size_t equals = line.find('=');
    if (const size_t colon = line.find(':'); colon < equals && equals != std::string_view::npos)
      cache.emplace(line.substr(0, colon), line.substr(equals + 1));
  }
  return cache;
}

/// Nothing for a value that is computed, such as `${DEFAULT}`.
std::optional<bool> truth_of(const std::string& value) {
  const std::string word = " " + lower_case(value) + " ";
  if (contains(" on true yes y 1 ", word)) return true;
  return value.empty() || contains(" off false no n 0 ", word) ? std::optional(false) : std::nullopt;
}

/// Adds the default of each `option(NAME "help" [DEFAULT])`.
void read_options(std::string_view text, Values& defaults) {
  constexpr std::string_view keyword = "option";
  const std::string lower = lower_case(std::string(text));
  for (size_t at = lower.find(keyword); at != std::string::npos; at = lower.find(keyword, at + 1)) {
    std::string_view rest = trim(text.substr(at + keyword.size()));
    if ((at > 0 && is_word_byte(text[at - 1])) || !rest.starts_with('(')) continue;
    rest = trim(rest.substr(1));
    const std::string_view name = rest.substr(0, rest.find_first_of(" \t\r\n\")"));
    rest = trim(rest.substr(name.size()));
    size_t end = 1;
    while (end < rest.size() && rest[end] != '"') end += rest[end] == '\\' ? 2 : 1;
    const bool has_help = rest.starts_with('"') && end < rest.size();
    if (has_help) rest.remove_prefix(end + 1);
    defaults.emplace(name, trim(rest.substr(0, rest.find(')'))));
  }
}

/// Relative to `root`, and up to two levels down, as in `build/debug`; `build` itself is preferred.
std::optional<fs::path> configured_folder(const fs::path& root) {
  std::vector<fs::path> found;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied, failure),
       end;
       entry != end; entry.increment(failure)) {
    if (entry.depth() == 1 || entry->path().filename().string().starts_with('.'))
      entry.disable_recursion_pending();
    if (read_cache(entry->path())["CMAKE_HOME_DIRECTORY"] == root.string())
      found.push_back(entry->path().lexically_relative(root));
  }
  if (found.empty()) return std::nullopt;
  return std::ranges::min(found, {},
                          [](const fs::path& folder) { return std::pair(folder != "build", folder); });
}

/// The arguments that configure a fresh checkout like `folder`: its generator, its build type, and each of
/// the project's `option()`s that is not at its default.
std::vector<std::string> configure_arguments(const fs::path& root, const fs::path& folder) {
  Values cache = read_cache(root / folder);
  std::vector<std::string> arguments;
  if (const std::string& name = cache["CMAKE_GENERATOR"]; !name.empty() && name != "Unix Makefiles")
    arguments = {"-G", name};
  if (const std::string& type = cache["CMAKE_BUILD_TYPE"]; !type.empty())
    arguments.push_back("-DCMAKE_BUILD_TYPE=" + type);

  const auto is_script = [&](const fs::path& file) {
    return (file.filename() == "CMakeLists.txt" || file.extension() == ".cmake") && !is_within(file, folder);
  };
  Values defaults;
  for (const fs::path& file : discover_files(root, is_script)) read_options(text_of(root / file), defaults);
  for (const auto& [name, standard] : defaults) {
    const auto entry = cache.find(name);
    if (entry != cache.end() && truth_of(entry->second) != truth_of(standard))
      arguments.push_back("-D" + name + "=" + entry->second);
  }
  return arguments;
}

}  // namespace

std::optional<Toolchain> detect_cmake(const fs::path& root) {
  if (!has_file(root / "CMakeLists.txt")) return std::nullopt;
  const auto configured = configured_folder(root);
  const std::string folder = shell_quote(configured.value_or("build").string());
  std::string configure = fmt::format("cmake -S . -B {} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON", folder);
  if (configured) {
    for (const std::string& argument : configure_arguments(root, *configured)) {
      const size_t value = argument.find('=') + 1;
      configure += " " + argument.substr(0, value) + shell_quote(argument.substr(value));
    }
  }
  const std::string build =
      cmake_build_line(root / configured.value_or("build"), configured.value_or("build"));
  return Toolchain{.languages = {SourceLanguage::C, SourceLanguage::Cpp},
                   .setup = configure,
                   .build = configured
                                ? build
                                : fmt::format("(test -f build/CMakeCache.txt || {}) && {}", configure, build),
                   .command = fmt::format("ctest --test-dir {} --verbose --no-tests=error", folder),
                   .progress_pattern = "Test +#[0-9]+: .* Passed"};
}

}  // namespace reproof
