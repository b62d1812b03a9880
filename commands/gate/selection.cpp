#include "commands/gate/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/gate/file_role.hpp"
#include "commands/gate/mentions.hpp"
#include "mutator/fixture/suite_files.hpp"
#include "project/file_kinds.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

bool is_changed(std::string name, const std::set<std::string>& changed) {
  if (name.ends_with('/')) name.pop_back();
  if (name == ".") return !changed.empty();
  const auto below = changed.lower_bound(name + "/");
  if (below != changed.end() && below->starts_with(name + "/")) return true;
  for (std::size_t end = name.size(); end != 0 && end != std::string::npos; end = name.rfind('/', end - 1)) {
    if (changed.contains(name.substr(0, end))) return true;
  }
  return false;
}

std::set<std::string> targets_of(const Fixture& fixture) {
  std::set<std::string> targets;
  for (const Mutation& cell : fixture.mutations) {
    for (const Edit& edit : cell.edits) targets.insert(edit.file);
  }
  targets.erase("");
  return targets;
}

bool suite_covers(const Fixture& fixture, const std::string& file) {
  return std::ranges::any_of(fixture.suite,
                             [&](const std::string& entry) { return suite_entry_covers(entry, file); });
}

bool names_a_changed_file(const Fixture& fixture, const std::set<std::string>& changed,
                          const HeadFiles& head) {
  std::set<std::string> watched = targets_of(fixture);
  watched.insert(fixture.path);
  watched.insert(fixture.suite.begin(), fixture.suite.end());
  return std::ranges::any_of(watched, [&](const std::string& file) {
    const auto is_covered = [&](const std::string& name) { return suite_entry_covers(file, name); };
    return is_changed(file, changed) || is_changed(head.real_name(file), changed) ||
           (has_glob_sign(file) && std::ranges::any_of(changed, is_covered));
  });
}

/// Of what lies outside a project in a subfolder, a tool reads unasked only what is in the folders above it.
bool is_within_reach(const std::string& file) {
  return !file.starts_with("../") ||
         std::ranges::all_of(fs::path(file).parent_path(), [](const fs::path& part) { return part == ".."; });
}

/// Finds what a suite may run although its fixture does not say so.
class UnnamedUses {
 public:
  /// `changed` holds no fixture, and no target without tests.
  UnnamedUses(std::span<const Fixture> fixtures, const std::set<std::string>& targets,
              const std::set<std::string>& changed, const HeadFiles& head)
      : head_(head), changed_(changed), files_(with_changed(head.list())), index_(files_) {
    std::vector<std::string> roots;
    for (const Fixture& fixture : fixtures) {
      const std::set<std::string>& own = own_files_[&fixture] = own_files_of(fixture);
      roots.insert(roots.end(), own.begin(), own.end());
      for (const std::string& test : tests_named_by(fixture)) entry_points_.insert(test);
    }
    for (const std::string& file : files_) {
      if (role_of(file) >= FileRole::Test && is_within_reach(file) && !is_fixture_path(file))
        found_unasked_.push_back(file);
    }
    roots.insert(roots.end(), found_unasked_.begin(), found_unasked_.end());
    follow_mentions(follow_mentions(std::move(roots), targets, false), targets, true);
    note_affected();
    std::erase_if(found_unasked_, [&](const std::string& file) { return !affected_.contains(file); });
  }

  [[nodiscard]] bool bear_on(const Fixture& fixture) const {
    const auto is_code = [&](const std::string& file) {
      return role_by_name(file) != FileRole::Inert && is_within_reach(file);
    };
    if (fixture.suite.empty() && std::ranges::any_of(changed_, is_code)) return true;
    const auto is_affected = [&](const std::string& file) { return affected_.contains(file); };
    if (std::ranges::any_of(own_files_.at(&fixture), is_affected)) return true;
    // Of fixtures that each name the test which they run, none runs another's.
    const bool names_its_tests = !tests_named_by(fixture).empty();
    return std::ranges::any_of(found_unasked_, [&](const std::string& file) {
      return !names_its_tests || !entry_points_.contains(file);
    });
  }

 private:
  [[nodiscard]] std::vector<std::string> with_changed(const std::vector<std::string>& listed) const {
    std::set<std::string> all = changed_;
    all.insert(listed.begin(), listed.end());
    return {all.begin(), all.end()};
  }

  [[nodiscard]] FileRole role_of(const std::string& file) const {
    const FileRole role = role_by_name(file);
    return role == FileRole::Code && changed_.contains(file) && holds_tests(file, head_.text_of(file))
               ? FileRole::Test
               : role;
  }

  [[nodiscard]] std::set<std::string> own_files_of(const Fixture& fixture) const {
    std::set<std::string> lines{fixture.setup};
    for (const Mutation& cell : fixture.mutations)
      lines.insert({cell.build, cell.command, cell.after_restore});
    std::set<std::string> files;
    for (const std::string& line : lines) files.merge(index_.in_shell_line(line));
    for (const std::string& entry : fixture.suite) {
      const std::string start = entry == "." ? "" : entry.substr(0, entry.find_first_of("*?["));
      for (auto file = std::ranges::lower_bound(files_, start);
           file != files_.end() && file->starts_with(start); ++file) {
        if (suite_covers(fixture, *file)) files.insert(*file);
      }
    }
    return files;
  }

  /// The tests that are in its `suite` and in its commands. None if a command names no such test.
  [[nodiscard]] std::set<std::string> tests_named_by(const Fixture& fixture) const {
    std::set<std::string> commands;
    for (const Mutation& cell : fixture.mutations) commands.insert(cell.command);
    std::set<std::string> tests;
    for (const std::string& command : commands) {
      std::set<std::string> named = index_.in_shell_line(command);
      std::erase_if(named, [&](const std::string& file) {
        return std::ranges::count(fixture.suite, file) == 0 || role_by_name(file) == FileRole::Setting ||
               !contains(command, fs::path(file).stem().string());
      });
      if (named.empty()) return {};
      tests.merge(named);
    }
    return tests;
  }

  /// Follows the mentions in `open`, and in what they lead to. A target is the code under test, so what only
  /// it loads is no helper. Settings are returned and not followed, unless `from_settings`: those lead to all
  /// that the project builds and to its tools for documents, so only their scripts count.
  std::vector<std::string> follow_mentions(std::vector<std::string> open,
                                           const std::set<std::string>& targets, bool from_settings) {
    std::vector<std::string> settings;
    while (!open.empty()) {
      std::string name = std::move(open.back());
      open.pop_back();
      const FileRole role = role_by_name(name);
      if (role == FileRole::Setting && !from_settings) {
        settings.push_back(std::move(name));
        continue;
      }
      const auto [file, is_new] = read_.insert(std::move(name));
      if (!is_new || is_fixture_path(*file) || (targets.contains(*file) && role != FileRole::Test)) continue;
      std::set<std::string> mentioned;
      if (role != FileRole::Inert) mentioned = index_.in_text(head_.text_of(*file));
      if (from_settings) {
        std::erase_if(mentioned, [](const std::string& other) {
          return is_compiled_source(other) || role_by_name(other) == FileRole::Inert;
        });
      }
      mentioned.insert(head_.real_name(*file));
      for (const std::string& other : mentioned) {
        mentioned_by_[other].push_back(&*file);
        if (!read_.contains(other)) open.push_back(other);
      }
    }
    return settings;
  }

  void note_affected() {
    for (std::vector<std::string> open(changed_.begin(), changed_.end()); !open.empty();) {
      const auto [file, is_new] = affected_.insert(std::move(open.back()));
      open.pop_back();
      if (!is_new) continue;
      for (const std::string* user : mentioned_by_[*file]) open.push_back(*user);
    }
  }

  const HeadFiles& head_;
  const std::set<std::string>& changed_;
  std::vector<std::string> files_;
  MentionIndex index_;
  /// What a fixture's lines and `suite` name.
  std::map<const Fixture*, std::set<std::string>> own_files_;
  std::set<std::string> entry_points_;
  std::set<std::string> read_;
  /// The values point into `read_`.
  std::map<std::string, std::vector<const std::string*>> mentioned_by_;
  /// The changed files, and those that mention one, however indirectly.
  std::set<std::string> affected_;
  /// The affected tests and settings.
  std::vector<std::string> found_unasked_;
};

}  // namespace

std::set<std::string> touched_fixtures(std::span<const Fixture> fixtures,
                                       const std::set<std::string>& changed, const HeadFiles& head) {
  std::set<std::string> touched;
  std::set<std::string> targets;
  for (const Fixture& fixture : fixtures) {
    if (names_a_changed_file(fixture, changed, head)) touched.insert(fixture.path);
    targets.merge(targets_of(fixture));
  }
  std::set<std::string> others = changed;
  std::erase_if(others, [&](const std::string& file) {
    return is_fixture_path(file) || (targets.contains(file) && role_by_name(file) < FileRole::Test &&
                                     !holds_tests(file, head.text_of(file)));
  });
  if (others.empty() || touched.size() == fixtures.size()) return touched;
  const UnnamedUses uses(fixtures, targets, others, head);
  for (const Fixture& fixture : fixtures) {
    if (uses.bear_on(fixture)) touched.insert(fixture.path);
  }
  return touched;
}

std::vector<std::string> cell_faults(const Fixture& fixture,
                                     const std::function<bool(const std::string&)>& exists) {
  std::vector<std::string> faults;
  for (const Mutation& cell : fixture.mutations) {
    for (const std::string_view line : split_lines(cell.defect)) faults.emplace_back(line);
  }
  for (const std::string& file : targets_of(fixture)) {
    if (exists(file)) continue;
    faults.push_back(printable(
        fmt::format("{}: its target {} is gone; point its cells at the code's new place, or remove them",
                    fixture.path, file)));
  }
  return faults;
}

}  // namespace reproof
