#include "runner/installed_packages.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "project/files/listing.hpp"
#include "project/git/relocation.hpp"
#include "project/git/status.hpp"
#include "support/error.hpp"
#include "support/json/json.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using NameTable = std::set<std::string, std::less<>>;

bool pins_node_packages(const fs::path& file) {
  static const NameTable names{"package.json",   "package-lock.json", "npm-shrinkwrap.json",
                               "pnpm-lock.yaml", "yarn.lock",         "bun.lock"};
  return names.contains(file.filename().string());
}

bool pins_python_packages(const fs::path& file) {
  static const NameTable names{"pyproject.toml", "setup.py", "setup.cfg",   "uv.lock",
                               "poetry.lock",    "pdm.lock", "Pipfile.lock"};
  return names.contains(file.filename().string()) ||
         (file.extension() == ".txt" && contains(file.string(), "requirements"));
}

/// Without the project's version, and the tables of tools that install nothing.
std::string requirements_in_pyproject(std::string_view text) {
  static const NameTable checkers{"ruff",    "black",  "isort",    "flake8", "pylint",   "mypy",
                                  "pyright", "pytest", "coverage", "tox",    "codespell"};
  std::string kept;
  std::string_view table;
  for (const std::string_view line : split_lines(text)) {
    if (line.starts_with('[')) table = trim(line.substr(std::min(line.find_first_not_of('['), line.size())));
    const bool is_a_checkers =
        table.starts_with("tool.") && checkers.contains(table.substr(5, table.find_first_of(".]", 5) - 5));
    const bool is_version = (table == "project]" || table == "tool.poetry]") && line.starts_with("version");
    if (!is_a_checkers && !is_version) kept += trim(line);
  }
  return kept;
}

/// Of a package.json, a new script or version number changes no package.
std::string requirements_in(const fs::path& file) {
  std::string text = try_read_file(file).value_or("");
  if (file.filename() == "pyproject.toml") return requirements_in_pyproject(text);
  if (file.filename() != "package.json") return text;
  try {
    std::string lists;
    for (const JsonValue& member : parse_json(text, "package.json").children) {
      if (member.key.ends_with("ependencies") || member.key == "overrides" || member.key == "resolutions")
        lists += member.key + on_one_line(member);
    }
    return lists;
  } catch (const Error&) {
    return text;
  }
}

/// What they generate in the user's tree is of the user's code.
bool has_install_scripts(const fs::path& package) {
  const std::string text = try_read_file(package).value_or("");
  return std::ranges::any_of(std::array{"\"preinstall\"", "\"install\"", "\"postinstall\"", "\"prepare\""},
                             [&](const char* script) { return contains(text, script); });
}

class PackageCopier {
 public:
  PackageCopier(const Project& user, const Project& checkout) : user_(user.top), checkout_(checkout.top) {
    relocation_.add(user_, checkout_);
  }

  /// `folder` is relative to the top.
  [[nodiscard]] bool is_missing(const fs::path& folder) const {
    std::error_code unreadable;
    return fs::is_directory(user_ / folder, unreadable) && !fs::exists(checkout_ / folder, unreadable);
  }

  void copy_if_missing(const fs::path& folder) const {
    if (!is_missing(folder)) return;
    const fs::path exclude = checkout_ / ".git/info/exclude";
    write_file(exclude, try_read_file(exclude).value_or("") + "/" + folder.string() + "\n");
    copy_folder(user_ / folder, checkout_ / folder);
  }

  /// Installing a Python project often writes its version into the package, which then cannot load without
  /// it.
  void copy_version_files(const std::vector<std::string>& ignored) const {
    static const NameTable names{"_version.py", "__version__.py", "version.py"};
    for (const fs::path file : ignored) {
      if (!names.contains(file.filename().string()) || !fs::is_directory(checkout_ / file.parent_path()) ||
          fs::exists(checkout_ / file) || !fs::is_regular_file(user_ / file))
        continue;
      fs::copy_file(user_ / file, checkout_ / file);
      // Older than the checkout's files, so that a build which makes it makes it anew.
      fs::last_write_time(checkout_ / file, fs::file_time_type::clock::now() - std::chrono::days(1));
    }
  }

 private:
  /// The files in which an installer writes where the project is.
  static bool may_name_the_project(const fs::directory_entry& file) {
    constexpr std::uintmax_t largest_script = 256 << 10;
    const fs::path folder = file.path().parent_path();
    const bool is_launcher =
        folder.filename() == ".bin" || (folder.filename() == "bin" && fs::exists(folder / "../pyvenv.cfg"));
    return file.file_size() <= largest_script &&
           (is_launcher || folder.filename() == "site-packages" || folder.filename() == "node_modules");
  }

  [[nodiscard]] std::string relocated(std::string_view text) const {
    if (text.find('\0') != text.npos) return std::string(text);
    return text.starts_with("#!") ? "#!" + relocation_.apply(text.substr(2)) : relocation_.apply(text);
  }

  /// Not by links, since a build may write into a package.
  void copy_folder(const fs::path& from, const fs::path& to) const {
    static const NameTable caches{".cache", ".vite", ".vite-temp", ".vitest"};
    fs::create_directories(to);
    for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
      const fs::path copy = to / entry.path().filename();
      if (entry.is_symlink()) {
        // A path may only pass through the project, as in `/project/../python`.
        const fs::path target = fs::read_symlink(entry);
        fs::create_symlink(relocated((target.is_absolute() ? target.lexically_normal() : target).native()),
                           copy);
      } else if (entry.is_directory()) {
        if (!caches.contains(copy.filename().string())) copy_folder(entry, copy);
      } else if (entry.is_regular_file() && may_name_the_project(entry)) {
        write_file(copy, relocated(read_file(entry)));
        fs::permissions(copy, entry.status().permissions());
      } else if (entry.is_regular_file()) {
        fs::copy_file(entry, copy);
      }
    }
  }

  fs::path user_;
  fs::path checkout_;
  Relocation relocation_{{}};
};

}  // namespace

bool only_installs_packages(std::string_view line) {
  static const NameTable managers{"npm", "pnpm", "yarn"};
  static const NameTable verbs{"ci", "install", "i"};
  const std::vector<std::string> words = shell_words(line, "");
  return words.size() >= 2 && managers.contains(words[0]) && verbs.contains(words[1]) &&
         line.find_first_of(";&|\n") == line.npos &&
         std::all_of(words.begin() + 2, words.end(),
                     [](const std::string& word) { return word.starts_with("--"); });
}

CopiedPackages copy_installed_packages(const Project& user, const Project& checkout) {
  const std::vector<std::string> files =
      list_files({checkout.top, checkout.top, checkout.git_dir}, NestedCheckouts::LeftOut);
  const auto first_change = [&](bool (*pins)(const fs::path&)) {
    const auto changed = std::ranges::find_if(files, [&](const std::string& file) {
      return pins(file) && requirements_in(user.top / file) != requirements_in(checkout.top / file);
    });
    return changed == files.end() ? "" : *changed;
  };
  const PackageCopier copier(user, checkout);
  CopiedPackages copied;
  const auto copy_unless = [&](const std::string& change, const fs::path& folder) {
    if (change.empty()) return copier.copy_if_missing(folder);
    if (copier.is_missing(folder))
      copied.obstacle =
          "it gets no copy of " + folder.string() + ", since its " + change + " differs from yours";
  };
  const std::string python_change = first_change(pins_python_packages);
  if (python_change.empty()) copier.copy_version_files(ignored_entries({user.top, user.top, user.git_dir}));
  for (const fs::path& parent : {user.root, user.top}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(parent)) {
      std::error_code unreadable;
      if (fs::exists(entry.path() / "pyvenv.cfg", unreadable))
        copy_unless(python_change, entry.path().lexically_relative(user.top));
    }
  }
  const std::string node_change = first_change(pins_node_packages);
  bool runs_scripts = false;
  for (const fs::path file : files) {
    if (file.filename() != "package.json") continue;
    copy_unless(node_change, file.parent_path() / "node_modules");
    runs_scripts = runs_scripts || has_install_scripts(checkout.top / file);
  }
  copied.needs_no_install =
      node_change.empty() && !runs_scripts &&
      (fs::exists(checkout.root / "node_modules") || fs::exists(checkout.top / "node_modules"));
  return copied;
}

}  // namespace reproof
