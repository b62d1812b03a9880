#include "runner/workspace/journal.hpp"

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

}  // namespace

JournalPlace journal_place(const Project& project) { return {project.state_dir() / "journal", project.top}; }

std::string serialize(const Journal& journal) {
  FieldWriter fields;
  fields.text(journal.root).text(journal.run_token).count(journal.edits.size());
  for (const auto& edit : journal.edits) fields.text(edit.file).text(edit.original).text(edit.mutant);
  fields.count(journal.touched.size());
  for (const auto& touched : journal.touched) {
    fields.text(touched.file).text(touched.original_sha256).number(touched.old_mtime ? 1 : 0);
    fields.number(touched.old_mtime.value_or(FileTime()).time_since_epoch().count());
  }
  fields.count(journal.rebuilds.size());
  for (const auto& rebuild : journal.rebuilds) {
    fields.text(rebuild.line).number(rebuild.timeout.count()).number(rebuild.must_pass ? 1 : 0);
  }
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
    Journal::Touched touched{.file = relative_path(fields), .original_sha256 = fields.text()};
    const bool vouched = fields.number() != 0;
    const FileTime old_mtime{FileTime::duration(fields.number())};
    if (vouched) touched.old_mtime = old_mtime;
    journal.touched.push_back(std::move(touched));
  }
  for (auto left = fields.number(); left > 0; --left) {
    journal.rebuilds.push_back({fields.text(), Milliseconds(fields.number()), fields.number() != 0});
  }
  return journal;
}

}  // namespace reproof
