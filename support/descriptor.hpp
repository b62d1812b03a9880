#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <utility>

namespace reproof {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() { close(); }

  [[nodiscard]] int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  void close() noexcept;

 private:
  int fd_ = -1;
};

struct Pipe {
  Descriptor read;
  Descriptor write;
};

/// Both ends close on exec.
Pipe make_pipe();

/// False, with errno set, if not every byte was written.
[[nodiscard]] bool write_all(int fd, std::string_view bytes);

/// Appends all that remains to `out`. False, with errno set, on an error.
[[nodiscard]] bool read_all(int fd, std::string& out);

/// True once a read would not block; false when `limit` passes first.
bool wait_readable(int fd, std::chrono::milliseconds limit);

}  // namespace reproof
