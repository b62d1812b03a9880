#include "commands/scan/exclusions.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "mutator/fixture/suite_files.hpp"
#include "support/ascii.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// A glob may name all of `log.debug`, or only its last parts.
bool is_excluded_name(const std::vector<std::string>& globs, const std::string& name) {
  for (std::size_t at = 0; at < name.size(); ++at) {
    const auto fits = [&](const std::string& glob) { return ::fnmatch(glob.c_str(), &name[at], 0) == 0; };
    if ((at == 0 || contains(".:>", name.substr(at - 1, 1))) && std::ranges::any_of(globs, fits)) return true;
  }
  return false;
}

/// What a class or function holds goes with it.
bool is_excluded_function(const std::vector<std::string>& globs, const std::string& name) {
  for (std::size_t end = 0; (end = name.find_first_of(".:", end + 1)) != name.npos;) {
    if (is_excluded_name(globs, name.substr(0, end))) return true;
  }
  return is_excluded_name(globs, name);
}

/// As in .gitignore, a pattern holds in every folder unless it has a `/` before its end.
std::string glob_from_root(const std::string& given, const fs::path& root) {
  if (given.starts_with('!'))
    throw Error("--exclude takes no pattern with `!`; name what to scan instead of " + printable(given));
  const fs::path path = fs::path(given).lexically_normal();
  if (const std::size_t slash = given.find('/'); slash == given.npos || slash + 1 == given.size())
    return given.empty() ? "" : "**/" + path.string();
  return is_within(path, root) ? path.lexically_relative(root) : path.relative_path();
}

/// Past the comment or string that starts at `at`. Otherwise `at`.
std::size_t past_comment_or_string(std::string_view text, std::size_t at, bool is_python) {
  const std::string_view rest = text.substr(at);
  const auto past = [&](std::string_view closer, std::size_t from) {
    return std::min(text.find(closer, at + from), text.size() - closer.size()) + closer.size();
  };
  if (rest.starts_with(is_python ? "#" : "//")) return past("\n", 1);
  if (!is_python && rest.starts_with("/*")) return past("*/", 2);
  if (is_python && (rest.starts_with(R"(""")") || rest.starts_with("'''"))) return past(rest.substr(0, 3), 3);
  if (!contains("\"'`", rest.substr(0, 1))) return at;
  // A quote that its line does not close is something else, such as a digit separator.
  for (std::size_t i = 1; i < rest.size() && (rest[i] != '\n' || rest[0] == '`');
       i += rest[i] == '\\' ? 2 : 1) {
    if (rest[i] == rest[0]) return at + i + 1;
  }
  return at;
}

/// Where the name of the callee begins, with what it is a member of.
std::size_t callee_start(std::string_view text, std::size_t end) {
  while (true) {
    const std::string_view before = text.substr(0, end);
    if (before.ends_with("::") || before.ends_with("->")) {
      end -= 2;
    } else if (end > 0 && (is_word_byte(before.back()) || before.back() == '.' || before.back() == '$')) {
      --end;
    } else {
      return end;
    }
  }
}

/// Each from its callee to past its arguments. It goes by the text, so it holds for macros and every
/// language.
std::vector<scan::Range> calls_to(const std::vector<std::string>& globs, const Source& source) {
  const std::string_view text = source.bytes;
  const bool is_python = source.file.ends_with(".py");
  std::vector<scan::Range> calls;
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t past = past_comment_or_string(text, at, is_python);
    if (text[at] == '(') open.push_back(at);
    if (text[at] == ')' && !open.empty()) {
      const std::size_t end = text.substr(0, open.back()).find_last_not_of(" !") + 1;
      const std::size_t begin = callee_start(text, end);
      if (is_excluded_name(globs, std::string(text.substr(begin, end - begin))))
        calls.push_back({begin, at + 1});
      open.pop_back();
    }
    at = std::max(past, at + 1);
  }
  return calls;
}

}  // namespace

std::function<bool(const std::string&)> excluded_files(const Exclusions& exclusions, const fs::path& root,
                                                       const std::vector<std::string>& named) {
  std::vector<std::string> globs;
  for (const std::string& given : exclusions.paths) {
    const std::string glob = glob_from_root(given, root);
    const auto is_covered = [&](const std::string& path) {
      return path != "." && (suite_entry_covers(glob, path) || suite_entry_covers(glob, path + "/*"));
    };
    if (!exclusions.yields_to_named || std::ranges::none_of(named, is_covered)) globs.push_back(glob);
  }
  return [globs](const std::string& file) {
    return std::ranges::any_of(globs,
                               [&](const std::string& glob) { return suite_entry_covers(glob, file); });
  };
}

std::vector<std::string> unused_function_globs(const std::vector<Mutation>& mutations,
                                               const Exclusions& exclusions) {
  std::vector<std::string> unused = exclusions.functions;
  std::erase_if(unused, [&](const std::string& glob) {
    return std::ranges::any_of(mutations, [&](const Mutation& mutation) {
      return is_excluded_function({glob}, mutation.expression->function);
    });
  });
  return unused;
}

std::vector<SkippedPlace> exclude_code(std::vector<Mutation>& mutations, const Exclusions& exclusions) {
  std::vector<SkippedPlace> places;
  std::set<std::tuple<const Source*, std::string, std::size_t>> told;
  std::map<const Source*, std::vector<scan::Range>> calls;
  std::erase_if(mutations, [&](const Mutation& mutation) {
    const scan::Candidate& mutant = *mutation.expression;
    const Source& source = *mutant.source;
    if (is_excluded_function(exclusions.functions, mutant.function)) {
      if (told.emplace(&source, mutant.function, 0).second)
        places.push_back({source.file, mutant.line, "an excluded function"});
      return true;
    }
    if (exclusions.calls.empty()) return false;
    if (!calls.contains(&source)) calls[&source] = calls_to(exclusions.calls, source);
    const bool is_excluded = std::ranges::any_of(calls[&source], [&](const scan::Range& call) {
      return call.holds(mutant.range) || (mutant.range.holds(call) && mutant.operator_name != "empty_body");
    });
    if (is_excluded && told.emplace(&source, "", mutant.line).second)
      places.push_back({source.file, mutant.line, "an excluded call"});
    return is_excluded;
  });
  return places;
}

}  // namespace reproof
