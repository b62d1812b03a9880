#include "runner/supervisor/undo_log.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "support/error.hpp"
#include "support/field_codec.hpp"

namespace reproof {
namespace {

constexpr std::string_view undo_version = "reproof undo 1\n";

struct SavedPath {
  fs::path name;
  /// 0 if there was nothing.
  mode_t mode = 0;
  uid_t user = 0;
  gid_t group = 0;
  ino_t inode = 0;
  timespec mtime{};
  /// A link's target, or the name of a file's copy.
  std::string content;
};

std::string to_record(const SavedPath& saved) {
  FieldWriter fields;
  fields.text(saved.name.native()).number(saved.mode).number(saved.user).number(saved.group);
  fields.number(static_cast<std::int64_t>(saved.inode))
      .number(saved.mtime.tv_sec)
      .number(saved.mtime.tv_nsec);
  return fields.text(saved.content).bytes();
}

std::vector<SavedPath> read_records(const std::string& index) {
  std::vector<SavedPath> records;
  if (undo_version.starts_with(index)) return records;
  if (!index.starts_with(undo_version)) throw Error("the undo log is of another version of reproof");
  FieldReader in(index.substr(undo_version.size()));
  try {
    for (;;) {
      records.push_back({in.text(),
                         static_cast<mode_t>(in.number()),
                         static_cast<uid_t>(in.number()),
                         static_cast<gid_t>(in.number()),
                         static_cast<ino_t>(in.number()),
                         {in.number(), in.number()},
                         in.text()});
    }
  } catch (const Error&) {
    return records;  // The end, or a record that was cut short before its change was allowed.
  }
}

/// Keeps the inode if it is still the same, and with it the file's other names.
void put_back_file(const fs::path& path, const fs::path& copy, bool is_same_inode) {
  if (is_same_inode) ::chmod(path.c_str(), S_IRUSR | S_IWUSR);
  fs::permissions(copy, fs::perms::owner_read | fs::perms::owner_write);
  fs::copy_file(copy, path, fs::copy_options::overwrite_existing);
}

void put_back(const SavedPath& saved, const fs::path& path, const fs::path& folder) {
  struct stat now{};
  const bool exists = ::lstat(path.c_str(), &now) == 0;
  const bool stays = exists && (now.st_mode & S_IFMT) == (saved.mode & S_IFMT) && !S_ISLNK(now.st_mode) &&
                     (S_ISDIR(now.st_mode) || now.st_ino == saved.inode);
  if (exists && !stays && !remove_tree(path)) throw Error("cannot remove " + path.string());
  if (saved.mode == 0) return;
  fs::create_directories(S_ISDIR(saved.mode) ? path : path.parent_path());
  if (S_ISREG(saved.mode)) put_back_file(path, folder / saved.content, stays);
  if (S_ISLNK(saved.mode)) fs::create_symlink(saved.content, path);
  if (::lchown(path.c_str(), saved.user, saved.group) != 0) errno = 0;  // Only root can, and only root must.
  if (!S_ISLNK(saved.mode)) ::chmod(path.c_str(), saved.mode);
  const std::array times{saved.mtime, saved.mtime};
  ::utimensat(AT_FDCWD, path.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
}

}  // namespace

void UndoLog::save(const fs::path& path) {
  if (saved_.contains(path)) return;
  if (!index_) {
    fs::create_directories(folder_);
    index_ = Descriptor(::open((folder_ / "index").c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  }
  const off_t end = index_ ? ::lseek(index_.get(), 0, SEEK_END) : -1;
  if (end < 0) throw_errno("cannot write in " + folder_.string());

  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0) status = {};
  SavedPath saved{path.lexically_relative(base_),
                  status.st_mode,
                  status.st_uid,
                  status.st_gid,
                  status.st_ino,
                  status.st_mtim};
  if (S_ISLNK(status.st_mode)) saved.content = fs::read_symlink(path);
  if (S_ISREG(status.st_mode)) {
    saved.content = std::to_string(end);
    fs::copy_file(path, folder_ / saved.content, fs::copy_options::overwrite_existing);
  }
  if (!write_all(index_.get(), std::string(end == 0 ? undo_version : "") + to_record(saved))) {
    const int cause = errno;
    if (::ftruncate(index_.get(), end) == 0) errno = cause;
    throw_errno("cannot write in " + folder_.string());
  }
  saved_.insert(path);
}

std::size_t roll_back(const fs::path& folder, const fs::path& base, const fs::path& displaced) {
  const auto index = try_read_file(folder / "index");
  if (!index) return 0;
  const std::vector<SavedPath> records = read_records(*index);
  try {
    for (auto saved = records.rbegin(); saved != records.rend(); ++saved) {
      const fs::path path = (base / saved->name).lexically_normal();
      if (!displaced.empty() && is_within(path, base) && fs::is_regular_file(fs::symlink_status(path))) {
        fs::create_directories((displaced / saved->name).parent_path());
        fs::copy_file(path, displaced / saved->name, fs::copy_options::overwrite_existing);
      }
      put_back(*saved, path, folder);
    }
  } catch (const std::runtime_error& error) {
    throw Error(std::string("cannot put back what a mutant changed: ") + error.what(), ExitCode::TreeUnsafe);
  }
  fs::remove(folder / "index");
  remove_tree(folder);
  return records.size();
}

}  // namespace reproof
