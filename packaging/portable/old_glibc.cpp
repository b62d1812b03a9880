// What the program and the archives in it call, and glibc 2.28 lacks. Whatever else is missing fails the
// link.

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <span>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-*,performance-no-int-to-ptr): these are glibc's
// declarations.
extern "C" {

/// 0 is always safe.
char __libc_single_threaded = 0;

int close_range(unsigned first, unsigned last, int flags) noexcept {
  return static_cast<int>(::syscall(SYS_close_range, first, last, flags));
}

pid_t gettid() noexcept { return static_cast<pid_t>(::syscall(SYS_gettid)); }

std::uint32_t arc4random() noexcept {
  std::uint32_t value = 0;
  if (::getentropy(&value, sizeof value) != 0) std::abort();
  return value;
}

/// libstdc++'s condition variables time by the real-time clock. It reads `clock` again to tell whether a wait
/// ran out.
int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                           const timespec* until) {
  constexpr long second = 1'000'000'000;
  timespec now{};
  timespec real{};
  ::clock_gettime(clock, &now);
  ::clock_gettime(CLOCK_REALTIME, &real);
  const long nanoseconds = real.tv_nsec + until->tv_nsec - now.tv_nsec + second;
  real.tv_sec += until->tv_sec - now.tv_sec - 1 + nanoseconds / second;
  real.tv_nsec = nanoseconds % second;
  return ::pthread_cond_timedwait(condition, mutex, &real);
}

/// libgcc finds a frame's unwinding table with it, and reads no other field.
int _dl_find_object(void* address, dl_find_object* result) noexcept {
  struct Search {
    std::uintptr_t address;
    dl_find_object* result;
  } search{reinterpret_cast<std::uintptr_t>(address), result};
  const auto holds_address = [](dl_phdr_info* object, size_t, void* data) {
    const auto& wanted = *static_cast<Search*>(data);
    bool inside = false;
    *wanted.result = {};
    for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      const std::uintptr_t start = object->dlpi_addr + segment.p_vaddr;
      if (segment.p_type == PT_LOAD && wanted.address - start < segment.p_memsz) inside = true;
      if (segment.p_type == PT_GNU_EH_FRAME) wanted.result->dlfo_eh_frame = reinterpret_cast<void*>(start);
    }
    return inside ? 1 : 0;
  };
  return ::dl_iterate_phdr(holds_address, &search) == 1 ? 0 : -1;
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-*,performance-no-int-to-ptr)
