#include "project/source_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "support/descriptor.hpp"
#include "support/error.hpp"

namespace reproof {
namespace {

Descriptor open_for_writing(const fs::path& file) {
  constexpr int flags = O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC;
  Descriptor handle(::open(file.c_str(), flags, 0666));
  struct stat status{};
  if (!handle && errno == EACCES && ::stat(file.c_str(), &status) == 0 &&
      ::chmod(file.c_str(), status.st_mode | S_IWUSR) == 0) {
    handle = Descriptor(::open(file.c_str(), flags, 0666));
    ::chmod(file.c_str(), status.st_mode);
  }
  return handle;
}

}  // namespace

void overwrite_source(const fs::path& file, std::string_view bytes, FileTime mtime, Durability durability) {
  const Descriptor handle = open_for_writing(file);
  // The space comes first, so that a full disk tears nothing, and cutting last, so that the file is never
  // empty.
  const auto has_room = [&] {
    return ::fallocate(handle.get(), FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(bytes.size())) == 0 ||
           errno != ENOSPC;
  };
  if (!handle || !has_room() || !write_all(handle.get(), bytes) ||
      ::ftruncate(handle.get(), static_cast<off_t>(bytes.size())) != 0) {
    throw_errno("cannot write " + file.string());
  }
  set_mtime(file, mtime);
  if (durability == Durability::Synced && ::fsync(handle.get()) != 0)
    throw_errno("cannot sync " + file.string());
}

FileTime mtime_of(const fs::path& file) { return std::chrono::file_clock::to_sys(fs::last_write_time(file)); }

void set_mtime(const fs::path& file, FileTime mtime) {
  fs::last_write_time(file, std::chrono::file_clock::from_sys(mtime));
}

bool is_made_of(std::string_view bytes, std::string_view one, std::string_view other) {
  constexpr size_t page = 4096;
  const auto [shorter, longer] = std::minmax(one, other, [](auto a, auto b) { return a.size() < b.size(); });
  const bool grew_by_pages =
      bytes.size() > shorter.size() && bytes.size() < longer.size() && bytes.size() % page == 0;
  if (bytes.size() != shorter.size() && bytes.size() != longer.size() && !grew_by_pages) return false;

  const std::string uncut = std::string(shorter).append(longer.substr(shorter.size()));
  for (size_t at = 0; at < bytes.size(); at += page) {
    const std::string_view part = bytes.substr(at, page);
    if (part != longer.substr(at, part.size()) && part != std::string_view(uncut).substr(at, part.size()))
      return false;
  }
  return true;
}

}  // namespace reproof
