#include "runner/supervisor/undo_log.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <map>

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
  /// A link's target, or the name of a file's copy. A file without one has had only its mode saved.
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
  // A program that is running cannot be written, but it can be replaced.
  if (!Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC)) && errno == ETXTBSY) fs::remove(path);
  fs::permissions(copy, fs::perms::owner_read | fs::perms::owner_write);
  fs::copy_file(copy, path, fs::copy_options::overwrite_existing);
}

/// A test may have left it unreadable.
void copy_own_file(const fs::path& path, mode_t mode, const fs::path& copy) {
  const bool is_opened = ::access(path.c_str(), R_OK) != 0 && ::chmod(path.c_str(), mode | S_IRUSR) == 0;
  std::error_code failure;
  fs::remove(copy, failure);
  fs::copy_file(path, copy, failure);
  if (is_opened) ::chmod(path.c_str(), mode);
  if (failure) throw Error("cannot save " + path.string() + ": " + failure.message());
}

/// Putting a file back keeps all of this.
std::string state_of(const fs::path& path) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0 || S_ISDIR(status.st_mode)) return "";
  return FieldWriter()
      .number(status.st_size)
      .number(status.st_mtim.tv_sec)
      .number(status.st_mtim.tv_nsec)
      .bytes();
}

std::map<fs::path, std::string> read_seal(const fs::path& folder) {
  std::map<fs::path, std::string> states;
  FieldReader in(try_read_file(folder / "seal").value_or(FieldWriter().count(0).bytes()));
  for (auto left = in.number(); left > 0; --left) {
    const fs::path name = in.text();
    states[name] = in.text();
  }
  return states;
}

void put_back_mode(const SavedPath& saved, const fs::path& path) {
  if (::lchown(path.c_str(), saved.user, saved.group) != 0) errno = 0;  // Only root can, and only root must.
  if (!S_ISLNK(saved.mode)) ::chmod(path.c_str(), saved.mode);
}

void put_back(const SavedPath& saved, const fs::path& path, const fs::path& folder, bool redates) {
  if (S_ISREG(saved.mode) && saved.content.empty()) return put_back_mode(saved, path);
  struct stat now{};
  const bool exists = ::lstat(path.c_str(), &now) == 0;
  const bool stays = exists && (now.st_mode & S_IFMT) == (saved.mode & S_IFMT) && !S_ISLNK(now.st_mode) &&
                     (S_ISDIR(now.st_mode) || now.st_ino == saved.inode);
  if (exists && !stays && !remove_tree(path)) throw Error("cannot remove " + path.string());
  if (saved.mode == 0) return;
  fs::create_directories(S_ISDIR(saved.mode) ? path : path.parent_path());
  if (S_ISREG(saved.mode)) put_back_file(path, folder / saved.content, stays);
  if (S_ISLNK(saved.mode)) fs::create_symlink(saved.content, path);
  put_back_mode(saved, path);
  const std::array times{saved.mtime, saved.mtime};
  ::utimensat(AT_FDCWD, path.c_str(), redates ? nullptr : times.data(), AT_SYMLINK_NOFOLLOW);
}

}  // namespace

void UndoLog::save(const fs::path& path) {
  if (saved_.contains(path)) return;
  append(path, true);
  saved_.insert(path);
}

void UndoLog::save_mode(const fs::path& path) {
  if (!saved_.contains(path) && saved_modes_.insert(path).second) append(path, false);
}

void UndoLog::append(const fs::path& path, bool with_content) {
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
  if (S_ISREG(status.st_mode) && with_content) {
    saved.content = std::to_string(end);
    copy_own_file(path, status.st_mode, folder_ / saved.content);
  }
  if (!write_all(index_.get(), std::string(end == 0 ? undo_version : "") + to_record(saved))) {
    const int cause = errno;
    if (::ftruncate(index_.get(), end) == 0) errno = cause;
    throw_errno("cannot write in " + folder_.string());
  }
}

void seal_undo_log(const fs::path& folder, const fs::path& base) {
  const std::vector<SavedPath> records = read_records(try_read_file(folder / "index").value_or(""));
  if (records.empty()) return;
  FieldWriter out;
  out.count(records.size());
  for (const SavedPath& saved : records) out.text(saved.name.native()).text(state_of(base / saved.name));
  replace_file(folder / "seal", out.bytes());
}

RolledBack roll_back(const fs::path& folder, const fs::path& base, const RollBackOptions& options) {
  const auto index = try_read_file(folder / "index");
  if (!index) return {};
  const std::vector<SavedPath> records = read_records(*index);
  const std::map<fs::path, std::string> seal = read_seal(folder);
  std::set<fs::path> left;
  for (const auto& [name, state] : seal) {
    if (state != state_of(base / name)) left.insert(name);
  }
  try {
    for (auto saved = records.rbegin(); saved != records.rend(); ++saved) {
      const fs::path path = (base / saved->name).lexically_normal();
      const fs::file_status now = fs::symlink_status(path);
      // What the log knows of in a new folder has gone by now.
      if (seal.contains(saved->name) && !S_ISDIR(saved->mode) && fs::is_directory(now) && !fs::is_empty(path))
        left.insert(saved->name);
      if (left.contains(saved->name)) continue;
      if (!options.displaced.empty() && is_within(path, base) && fs::is_regular_file(now)) {
        fs::create_directories((options.displaced / saved->name).parent_path());
        copy_own_file(path, static_cast<mode_t>(now.permissions()), options.displaced / saved->name);
      }
      put_back(*saved, path, folder, options.redates);
    }
  } catch (const std::runtime_error& error) {
    throw Error(std::string("cannot put back what a mutant changed: ") + error.what(), ExitCode::TreeUnsafe);
  }
  fs::remove(folder / "index");
  remove_tree(folder);
  return {records.size() - left.size(), left.size()};
}

}  // namespace reproof
