#include "support/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "support/descriptor.hpp"
#include "support/error.hpp"

namespace reproof {
namespace {

void write_bytes(const fs::path& path, std::string_view bytes, Durability durability, const fs::path& shown) {
  std::error_code reported_by_open;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), reported_by_open);
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file || !write_all(file.get(), bytes) ||
      (durability == Durability::Synced && ::fsync(file.get()) != 0)) {
    throw_errno("cannot write " + shown.string());
  }
}

void sync_folder_of(const fs::path& path) {
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  const Descriptor handle(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // Some file systems cannot sync a folder, and say so with EINVAL.
  if (!handle || (::fsync(handle.get()) != 0 && errno != EINVAL))
    throw_errno("cannot sync " + folder.string());
}

bool remove_at(int parent, const char* name) noexcept {
  if (::unlinkat(parent, name, 0) == 0 || errno == ENOENT) return true;
  if (errno != EISDIR) return false;
  if (::unlinkat(parent, name, AT_REMOVEDIR) == 0) return true;
  ::fchmodat(parent, name, S_IRWXU, 0);
  const int fd = ::openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  DIR* folder = fd < 0 ? nullptr : ::fdopendir(fd);
  if (folder == nullptr) return errno == ENOENT;
  while (const dirent* entry = ::readdir(folder)) {
    const std::string_view child = entry->d_name;
    if (child != "." && child != "..") remove_at(fd, entry->d_name);
  }
  ::closedir(folder);
  return ::unlinkat(parent, name, AT_REMOVEDIR) == 0 || errno == ENOENT;
}

}  // namespace

std::optional<std::string> try_read_file(const fs::path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string bytes;
  if (!file || !read_all(file.get(), bytes)) return std::nullopt;
  return bytes;
}

std::string read_file(const fs::path& path) {
  auto bytes = try_read_file(path);
  if (!bytes) throw_errno("cannot read " + path.string());
  return std::move(*bytes);
}

void write_file(const fs::path& path, std::string_view bytes) {
  write_bytes(path, bytes, Durability::Cached, path);
}

void replace_file(const fs::path& path, std::string_view bytes, Durability durability) {
  const fs::path draft = path.string() + "." + std::to_string(::gettid()) + ".tmp";
  try {
    write_bytes(draft, bytes, durability, path);
    if (::rename(draft.c_str(), path.c_str()) != 0) throw_errno("cannot write " + path.string());
  } catch (const Error&) {
    ::unlink(draft.c_str());
    throw;
  }
  if (durability == Durability::Synced) sync_folder_of(path);
}

bool remove_tree(const fs::path& path) noexcept { return remove_at(AT_FDCWD, path.c_str()); }

bool is_within(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_normal().lexically_relative(folder.lexically_normal());
  return !relative.empty() && *relative.begin() != "..";
}

}  // namespace reproof
