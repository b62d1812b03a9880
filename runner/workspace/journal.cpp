#include "runner/workspace/journal.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace reproof {
namespace {

constexpr std::string_view format_name = "reproof journal ";
constexpr std::string_view version_line = "reproof journal 1\n";
constexpr size_t digest_length = 64;

std::string relative_path(FieldReader& fields) {
  std::string path = fields.text();
  if (fs::path(path).is_absolute() || path.empty() || *fs::path(path).lexically_normal().begin() == "..") {
    throw Error("it names a path outside the project");
  }
  return path;
}

void write_time(FieldWriter& fields, const std::optional<FileTime>& time) {
  fields.number(time ? 1 : 0).number(time.value_or(FileTime()).time_since_epoch().count());
}

std::optional<FileTime> read_time(FieldReader& fields) {
  const bool is_set = fields.number() != 0;
  const FileTime time{FileTime::duration(fields.number())};
  return is_set ? std::optional(time) : std::nullopt;
}

}  // namespace

std::uint64_t tree_id_of(const fs::path& top) {
  struct stat status{};
  if (::stat(top.c_str(), &status) != 0) throw_errno("cannot read " + top.string());
  return status.st_ino;
}

JournalPlace journal_place(const Project& project) { return {project.state_dir() / "journal", project.top}; }

void reserve_space(const JournalPlace& place, const Journal& journal) {
  constexpr std::size_t for_last_blocks = 16 << 10;
  std::size_t size = 0;
  for (const Journal::Edit& edit : journal.edits) size += edit.original.size() + for_last_blocks;
  if (size == 0) return;
  const fs::path file = place.file.parent_path() / "reserve";
  const Descriptor handle(::open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  if (handle) errno = ::posix_fallocate(handle.get(), 0, static_cast<off_t>(size));
  if (errno != 0) throw_errno("cannot write " + file.string());
}

void release_space(const JournalPlace& place) { ::unlink((place.file.parent_path() / "reserve").c_str()); }

std::string serialize(const Journal& journal) {
  FieldWriter fields;
  fields.text(journal.root).text(journal.run_token).count(journal.edits.size());
  for (const auto& edit : journal.edits) fields.text(edit.file).text(edit.original).text(edit.mutant);
  fields.count(journal.touched.size());
  for (const auto& touched : journal.touched) {
    write_time(fields.text(touched.file).text(touched.original_sha256), touched.old_mtime);
  }
  fields.count(journal.rebuilds.size());
  for (const auto& rebuild : journal.rebuilds) {
    fields.text(rebuild.line).number(rebuild.timeout.count()).number(rebuild.must_pass ? 1 : 0);
    write_time(fields, rebuild.if_written_since);
  }
  fields.number(static_cast<std::int64_t>(journal.tree_id));
  return std::string(version_line) + sha256(fields.bytes()) + "\n" + fields.bytes();
}

Journal parse_journal(const std::string& bytes) {
  constexpr size_t body_start = version_line.size() + digest_length + 1;
  if (!bytes.starts_with(format_name) || bytes.size() < body_start)
    throw Error("it is cut short or is no journal");
  if (!bytes.starts_with(version_line))
    throw Error("its format is not one that this version of reproof knows");
  std::string body = bytes.substr(body_start);
  if (bytes.substr(version_line.size(), digest_length + 1) != sha256(body) + "\n") {
    throw Error("its checksum does not match");
  }

  FieldReader fields(std::move(body));
  Journal journal{.root = relative_path(fields), .run_token = fields.text()};
  for (auto left = fields.number(); left > 0; --left) {
    journal.edits.push_back({relative_path(fields), fields.text(), fields.text()});
  }
  for (auto left = fields.number(); left > 0; --left) {
    journal.touched.push_back({relative_path(fields), fields.text(), read_time(fields)});
  }
  for (auto left = fields.number(); left > 0; --left) {
    journal.rebuilds.push_back(
        {fields.text(), Milliseconds(fields.number()), fields.number() != 0, read_time(fields)});
  }
  journal.tree_id = static_cast<std::uint64_t>(fields.number());
  return journal;
}

}  // namespace reproof
