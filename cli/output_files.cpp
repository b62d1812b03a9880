#include "cli/output_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "project/file_kinds.hpp"
#include "support/descriptor.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

bool is_standard_output(const fs::path& file) {
  return file == "-" || file == "/dev/stdout" || file == "/dev/fd/1" || file == "/proc/self/fd/1";
}

/// A descriptor's name counts even if a regular file is behind it, since others write there too.
bool is_stream(const fs::path& file) {
  return is_standard_output(file) || file == "/dev/stderr" || file.parent_path() == "/dev/fd" ||
         file.parent_path() == "/proc/self/fd" ||
         (fs::exists(file) && !fs::is_regular_file(file) && !fs::is_directory(file));
}

/// What the file seems to be, if it is an input that a forgotten FILE made the flag's value.
std::string_view mistaken_input(const std::string& flag, const fs::path& file) {
  if (file.string().ends_with(".mutations.json")) return "a fixture";
  if (is_stream(file) || !fs::is_regular_file(file)) return "";
  if (is_compiled_source(file)) return "a source file";
  const std::string old = read_file(file);
  if (!trim(old).starts_with('{')) return "";
  if (contains(old, "\"mutations\"") && !contains(old, "\"schemaVersion\"") && !contains(old, "\"driver\""))
    return "a fixture";
  return flag != "--json" && contains(old, "\"schemaVersion\": 1,") ? "a JSON report" : "";
}

[[noreturn]] void refuse(const std::string& flag, const std::string& why) {
  throw Error(flag + " takes the file to write the report to, and " + why);
}

void prepare(const fs::path& file) {
  if (is_stream(file)) return;
  if (fs::is_symlink(file)) return write_file(file, "");
  replace_file(file, "");
  fs::remove(file);
}

void write(const fs::path& file, const std::string& text) {
  if (is_standard_output(file)) {
    if (!write_all(STDOUT_FILENO, text)) throw_errno("cannot write to standard output");
  } else if (is_stream(file)) {
    const Descriptor stream(::open(file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!stream || !write_all(stream.get(), text)) throw_errno("cannot write to " + file.string());
  } else if (fs::is_symlink(file)) {
    write_file(file, text);
  } else {
    replace_file(file, text);
  }
}

}  // namespace

OutputFiles::OutputFiles(const Arguments& arguments, const std::vector<std::string>& flags) {
  std::map<fs::path, std::string> flag_of_file;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const std::string& flag = flags[i];
    const auto file = arguments.text(flag);
    if (!file) continue;
    if (file->empty()) refuse(flag, "its name is empty");
    if (const std::string_view input = mistaken_input(flag, *file); !input.empty())
      refuse(flag, *file + " looks like " + std::string(input));
    files_[i] = *file;
    if (is_stream(*file) && !is_standard_output(*file)) continue;
    const fs::path place = is_standard_output(*file) ? "-" : fs::weakly_canonical(fs::absolute(*file));
    const auto [first, is_new] = flag_of_file.emplace(place, flag);
    if (!is_new) refuse(flag, first->second + " already writes to " + *file);
  }
  for (const auto& [index, file] : files_) prepare(file);
}

void OutputFiles::publish(const std::function<std::string(const Terminal&)>& summary,
                          const std::function<std::string(std::size_t)>& render) const {
  const bool output_is_taken =
      std::ranges::any_of(files_, [](const auto& entry) { return is_standard_output(entry.second); });
  const int fd = output_is_taken ? STDERR_FILENO : STDOUT_FILENO;
  // The exit code carries the result even if nobody reads the text.
  static_cast<void>(write_all(fd, summary(Terminal::of(fd))));

  std::vector<std::string> failures;
  for (const auto& [index, file] : files_) {
    try {
      write(file, render(index));
    } catch (const std::exception& error) {
      failures.emplace_back(error.what());
    }
  }
  if (!failures.empty()) throw Error(join(failures, "; "));
}

}  // namespace reproof::cli
