#include "mutator/languages/c/compiler_macros.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "support/error.hpp"
#include "support/process.hpp"
#include "support/temp_dir.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

/// The rest load or write files, or differ for each unit, and define nothing.
bool may_define_macros(const std::string& flag) {
  constexpr std::array others{"-fplugin",  "-fpass-plugin", "-fmodule",      "-fdeps",
                              "-fprofile", "-fdump",        "-frandom-seed", "-fdiagnostics",
                              "-fcolor",   "-fvisibility",  "-mllvm"};
  return (flag.starts_with("-f") || flag.starts_with("-m") || flag == "-undef") &&
         !contains(flag, "-prefix-map") &&
         std::ranges::none_of(others, [&](const char* prefix) { return flag.starts_with(prefix); });
}

std::optional<std::string> compiler_output(const std::vector<std::string>& argv) {
  try {
    const TempDir folder("reproof-macros");
    Captured ran = capture({argv, folder.path()}, std::chrono::minutes(1));
    return ran.status.success() ? std::optional(std::move(ran.output)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // The database may be another machine's.
  }
}

using MacroValues = std::map<std::string, std::string>;

/// Without those of language features, which would promise syntax that libclang was not told to accept.
std::optional<MacroValues> predefined_macros(const std::vector<std::string>& argv) {
  const auto output = compiler_output(argv);
  if (!output) return std::nullopt;
  MacroValues macros;
  for (std::string_view line : split_lines(*output)) {
    line.remove_prefix(line.find(' ') + 1);
    const std::string_view name = line.substr(0, line.find(' '));
    if (!name.starts_with("__cpp_") && !contains(name, "("))
      macros.emplace(name, trim(line.substr(name.size())));
  }
  return macros;
}

std::vector<std::string> macro_arguments(const std::vector<std::string>& plain,
                                         const std::vector<std::string>& full) {
  const auto before = predefined_macros(plain);
  const auto after = predefined_macros(full);
  std::vector<std::string> arguments;
  if (!before || !after || before == after) return arguments;
  for (const auto& [name, value] : *before) {
    if (!after->contains(name)) arguments.push_back("-U" + name);
  }
  for (const auto& [name, value] : *after) {
    if (!before->contains(name) || before->at(name) != value)
      arguments.push_back(fmt::format("-D{}={}", name, value));
  }
  // Such code includes the compiler's own headers, and GCC's omp.h has a form of attribute that clang lacks.
  if (const auto folder = compiler_output({plain.front(), "-print-file-name=include"}))
    arguments.insert(arguments.end(), {"-idirafter", std::string(trim(*folder)), "-D__malloc__(...)="});
  return arguments;
}

}  // namespace

const std::vector<std::string>& CompilerMacros::arguments_for(const std::vector<std::string>& kept,
                                                              std::vector<std::string> dropped, bool is_c) {
  std::erase_if(dropped, std::not_fn(may_define_macros));
  std::vector<std::string> plain{kept.front(), "-dM", "-E", "-x", is_c ? "c" : "c++", "/dev/null"};
  std::ranges::copy_if(kept, std::back_inserter(plain), [](const std::string& flag) {
    return may_define_macros(flag) || flag.starts_with("-std=") || flag.starts_with("-O") ||
           flag == "-pthread";
  });
  std::vector<std::string> full = plain;
  full.insert(full.end(), dropped.begin(), dropped.end());
  const auto [entry, is_new] = known_.try_emplace(full);
  if (is_new && !dropped.empty()) entry->second = macro_arguments(plain, full);
  return entry->second;
}

}  // namespace reproof::scan
