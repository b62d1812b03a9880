#pragma once

#include "mutator/languages/c/finder.hpp"
#include "mutator/languages/c/parser.hpp"
#include "support/temp_dir.hpp"

namespace reproof::scan {

using Words = std::vector<std::string>;

/// One file, parsed by the real libclang.
struct Snippet {
  explicit Snippet(const std::string& code, const std::string& file = "a.cpp",
                   const std::string& standard = "-std=c++20") {
    write_file(root.path() / file, code);
    const Unit unit{root.path() / file, {"cc", standard}};
    syntax = parse(
                 unit, [&](const fs::path& path) { return path == unit.file ? sources.get(file) : nullptr; },
                 GuardMacros::WrittenOut)
                 .at(0);
  }

  [[nodiscard]] Findings find(std::string_view operators) const {
    return find_candidates(syntax, choose_operators(operators));
  }

  [[nodiscard]] Words replacements(std::string_view operators) const {
    Words texts;
    for (const Candidate& candidate : find(operators).candidates) texts.push_back(candidate.replacement);
    return texts;
  }

  [[nodiscard]] Words reasons(std::string_view operators) const {
    Words texts;
    for (const auto& [offset, reason] : find(operators).skipped) texts.emplace_back(reason);
    return texts;
  }

  TempDir root;
  Sources sources{root.path()};
  Syntax syntax;
};

}  // namespace reproof::scan
