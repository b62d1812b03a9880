#include "mutator/languages/c/compile_database.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "mutator/languages/c/compiler_macros.hpp"
#include "project/file_kinds.hpp"
#include "support/error.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

using Words = std::vector<std::string>;

constexpr const char* database_name = "compile_commands.json";

void find_below(const fs::path& folder, int depth, std::set<fs::path>& found) {
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (!entry.is_directory(unreadable) || entry.path().filename().string().starts_with('.')) continue;
    if (fs::is_regular_file(entry.path() / database_name, unreadable)) {
      found.insert(fs::canonical(entry.path() / database_name));
    } else if (depth > 1) {
      find_below(entry.path(), depth - 1, found);
    }
  }
}

void expand_response_files(const Words& words, const fs::path& directory, int depth, Words& expanded) {
  for (const std::string& word : words) {
    const auto text =
        word.starts_with('@') && depth > 0 ? try_read_file(directory / word.substr(1)) : std::nullopt;
    if (text) {
      expand_response_files(shell_words(*text), directory, depth - 1, expanded);
    } else if (word.starts_with("-Wp,")) {
      for (const std::string_view part : split(std::string_view(word).substr(4), ','))
        expanded.emplace_back(part);
    } else {
      expanded.push_back(word);
    }
  }
}

/// Launchers come first, so the compiler is the last word before the flags that is no source file.
std::size_t compiler_index(const Words& words) {
  std::size_t index = 0;
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i] == "-E" && i + 1 < words.size() && words[i + 1] == "env") continue;
    if (words[i].starts_with('-') || is_c_family(words[i])) break;
    index = i;
  }
  return index;
}

/// Most of GCC's `-f` flags only steer code generation, and clang refuses those that it does not know.
bool changes_meaning(const std::string& flag) {
  static const std::set<std::string, std::less<>> features{"PIC",
                                                           "PIE",
                                                           "builtin",
                                                           "char8_t",
                                                           "exceptions",
                                                           "fast-math",
                                                           "freestanding",
                                                           "gnu89-inline",
                                                           "pic",
                                                           "pie",
                                                           "ms-extensions",
                                                           "operator-names",
                                                           "access-control",
                                                           "rtti",
                                                           "short-enums",
                                                           "short-wchar",
                                                           "signed-char",
                                                           "unsigned-char",
                                                           "sized-deallocation",
                                                           "aligned-new",
                                                           "gnu-keywords",
                                                           "asm",
                                                           "blocks",
                                                           "dollars-in-identifiers",
                                                           "trigraphs",
                                                           "wrapv"};
  if (flag.starts_with("-f")) return features.contains(flag.substr(flag.starts_with("-fno-") ? 5 : 2));
  for (const char* prefix : {"-std=", "--std=", "-stdlib=", "-O", "-nostdinc", "--target=",
                             "--gcc-toolchain=", "-march=", "-msse", "-mssse", "-mavx", "-mbmi"}) {
    if (flag.starts_with(prefix)) return true;
  }
  static const std::set<std::string> others{"-ansi", "-trigraphs", "-pthread", "-m32",    "-m64",  "-maes",
                                            "-mfma", "-mpopcnt",   "-mpclmul", "-mlzcnt", "-mf16c"};
  return others.contains(flag);
}

struct ValueFlag {
  std::string_view name;
  enum class Takes { Text, Folder, Header, Nothing } takes;
};

constexpr ValueFlag value_flags[] = {
    {"-D", ValueFlag::Takes::Text},
    {"-U", ValueFlag::Takes::Text},
    {"-x", ValueFlag::Takes::Text},
    {"-target", ValueFlag::Takes::Text},
    {"-I", ValueFlag::Takes::Folder},
    {"-isystem", ValueFlag::Takes::Folder},
    {"-iquote", ValueFlag::Takes::Folder},
    {"-idirafter", ValueFlag::Takes::Folder},
    {"-isysroot", ValueFlag::Takes::Folder},
    {"--sysroot", ValueFlag::Takes::Folder},
    {"-include-pch", ValueFlag::Takes::Nothing},
    {"-include", ValueFlag::Takes::Header},
    {"-imacros", ValueFlag::Takes::Header},
    {"-o", ValueFlag::Takes::Nothing},
    {"-MF", ValueFlag::Takes::Nothing},
    {"-MT", ValueFlag::Takes::Nothing},
    {"-MQ", ValueFlag::Takes::Nothing},
};

void keep(const ValueFlag& flag, const std::string& value, const fs::path& directory, Words& kept) {
  const std::string name(flag.name);
  const std::string path = directory / value;
  switch (flag.takes) {
    case ValueFlag::Takes::Text:
      kept.insert(kept.end(), {name, value});
      break;
    case ValueFlag::Takes::Folder:
      kept.insert(kept.end(), {name, path});
      break;
    case ValueFlag::Takes::Header:
      // Past the driver, which would swap the header for GCC's precompiled one.
      kept.insert(kept.end(), {"-Xclang", name, "-Xclang", fs::exists(path) ? path : value});
      break;
    case ValueFlag::Takes::Nothing:
      break;
  }
}

struct SortedArguments {
  Words kept;
  Words dropped;
};

SortedArguments sort_arguments(const Words& command, const fs::path& directory) {
  constexpr int deepest_response_file = 8;
  Words words;
  expand_response_files(command, directory, deepest_response_file, words);
  std::erase(words, "-Xclang");
  if (words.empty()) return {.kept = {"cc"}};
  std::size_t at = compiler_index(words);
  Words kept{words[at]};
  Words dropped;
  while (++at < words.size()) {
    const std::string& word = words[at];
    const auto* flag =
        std::ranges::find_if(value_flags, [&](const ValueFlag& f) { return word.starts_with(f.name); });
    if (flag == std::end(value_flags)) {
      (changes_meaning(word) ? kept : dropped).push_back(word);
    } else if (word != flag->name) {
      keep(*flag, word.substr(flag->name.size() + (word.starts_with("--sysroot=") ? 1 : 0)), directory, kept);
    } else if (at + 1 < words.size()) {
      keep(*flag, words[++at], directory, kept);
    }
  }
  return {kept, dropped};
}

std::optional<Unit> read_entry(const nlohmann::json& entry, const fs::path& base, CompilerMacros& macros) {
  const fs::path directory = base / entry.at("directory").get<std::string>();
  const fs::path file = fs::weakly_canonical(directory / entry.at("file").get<std::string>());
  if (!is_c_family(file)) return std::nullopt;
  const Words command = entry.contains("arguments") ? entry.at("arguments").get<Words>()
                                                    : shell_words(entry.at("command").get<std::string>());
  if (command.empty()) throw Error("the command for " + file.string() + " is empty");
  auto [kept, dropped] = sort_arguments(command, directory);
  const Words& defined =
      macros.arguments_for(kept, dropped, file.extension() == ".c" && !contains(kept.front(), "++"));
  // Ahead of the command's own, which override them.
  kept.insert(kept.begin() + 1, defined.begin(), defined.end());
  return Unit{file, kept};
}

}  // namespace

std::optional<fs::path> find_compile_database(const fs::path& root) {
  for (const fs::path& usual : {root / database_name, root / "build" / database_name}) {
    if (fs::is_regular_file(usual)) return fs::canonical(usual);
  }
  std::set<fs::path> found;
  find_below(root, 2, found);
  if (found.size() > 1) {
    Words folders;
    for (const fs::path& file : found) folders.push_back(file.parent_path().lexically_relative(root));
    throw Error("several folders have a compile_commands.json (" + join(folders, ", ") +
                "); choose one with -p");
  }
  return found.empty() ? std::nullopt : std::optional(*found.begin());
}

bool has_fatal_warnings(const fs::path& file) { return contains(read_file(file), "-Werror"); }

std::vector<Unit> load_compile_database(const fs::path& file) {
  const std::string text = read_file(file);
  std::set<Unit> units;
  std::size_t number = 0;
  CompilerMacros macros;
  try {
    const auto entries = nlohmann::json::parse(text);
    if (!entries.is_array()) throw Error("it is not a list");
    for (const auto& entry : entries) {
      ++number;
      if (auto unit = read_entry(entry, file.parent_path(), macros)) units.insert(std::move(*unit));
    }
  } catch (const std::exception& fault) {
    std::string_view cause = fault.what();
    if (cause.starts_with("[json.")) cause.remove_prefix(cause.find("] ") + 2);
    const std::string entry = number == 0 ? "" : "entry " + std::to_string(number) + ": ";
    throw Error(file.string() + " is not a compile database: " + entry + printable(shortened(cause, 300)));
  }
  return {units.begin(), units.end()};
}

std::vector<std::string> parser_arguments(const Words& command, const fs::path& directory) {
  return sort_arguments(command, directory).kept;
}

}  // namespace reproof::scan
