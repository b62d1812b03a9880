#include "mutator/languages/c/runtime.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <csignal>

#include "mutator/generate/switch_table.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

/// The switch hides from the compiler what a condition implies, and repeats operands.
constexpr std::string_view silenced_warnings =
    "pragmas unknown-warning-option unknown-pragmas pedantic uninitialized maybe-uninitialized "
    "return-type float-equal sign-compare type-limits unused-value unused-macros nonnull null-dereference "
    "array-bounds stringop-overflow stringop-overread format-overflow format-truncation "
    "implicit-fallthrough declaration-after-statement dangling-else parentheses misleading-indentation "
    "duplicated-branches div-by-zero conversion sign-conversion old-style-cast "
    "zero-as-null-pointer-constant long-long missing-prototypes missing-declarations "
    "missing-variable-declarations tautological-compare comma switch-unreachable strict-overflow "
    "unsafe-buffer-usage self-assign unreachable-code int-in-bool-context invalid-constexpr "
    "infinite-recursion";

// Weak and hidden: one copy for each program or library, which a C `inline` function may also call. A process
// that cannot map the table traps, because going on would make reached code look unreached.
// A signal that would end the process unhandled is noted first, since a wrapper may report it as a failure.
// After the loop alarm it counts nothing and handles no signal, so that the loop can be proved endless.
// A slot's first hit learns whether the slot has work to do. If not, each later hit costs one load and no
// call, which matters since suites are built without optimisation.
constexpr const char* runtime_template = R"(#ifdef __cplusplus
extern "C" {{
#endif
#define REPROOF_SHARED __attribute__((weak, visibility("hidden")))
typedef __UINT64_TYPE__ reproof_word;
extern int reproof_open(const char*, int, ...) __asm__("open");
extern int reproof_close(int) __asm__("close");
extern void* reproof_mmap(void*, __SIZE_TYPE__, int, int, int, long) __asm__("mmap");
REPROOF_SHARED reproof_word* reproof_table = 0;
REPROOF_SHARED int reproof_looping = 0;
REPROOF_SHARED unsigned char reproof_off[{slots}] = {{0}};
extern int reproof_sigaction(int, const void*, void*) __asm__("sigaction");
extern void* reproof_signal(int, void (*)(int)) __asm__("signal");
extern int reproof_raise(int) __asm__("raise");
REPROOF_SHARED void reproof_note(int reproof_n) {{
  __atomic_fetch_or(reproof_table + {signals}, (reproof_word)1 << reproof_n, __ATOMIC_RELAXED);
  reproof_signal(reproof_n, 0);
  reproof_raise(reproof_n);
}}
REPROOF_SHARED void reproof_watch(void (*reproof_from)(int), void (*reproof_to)(int)) {{
  void (*reproof_old[32])(int) = {{0}};
  int reproof_n;
  for (reproof_n = 1; reproof_n < 32; ++reproof_n)
    if (({watched}L >> reproof_n & 1) && !reproof_sigaction(reproof_n, 0, reproof_old) && reproof_old[0] == reproof_from)
      reproof_signal(reproof_n, reproof_to);
}}
__attribute__((destructor)) static void reproof_stop(void) {{ reproof_watch(reproof_note, 0); }}
REPROOF_SHARED reproof_word* reproof_map(void) {{
  reproof_word* reproof_t = __atomic_load_n(&reproof_table, __ATOMIC_RELAXED);
  if (!reproof_t) {{
    int reproof_fd = reproof_open("{path}", {open_flags});
    reproof_t = (reproof_word*)reproof_mmap(0, {size}, {protection}, {sharing}, reproof_fd, 0);
    if (reproof_t == (reproof_word*)-1) __builtin_trap();
    reproof_close(reproof_fd);
    __atomic_store_n(&reproof_table, reproof_t, __ATOMIC_RELAXED);
    __atomic_store_n(reproof_t + {loaded}, 1, __ATOMIC_RELAXED);
    reproof_watch(0, reproof_note);
  }}
  return reproof_t;
}}
__attribute__((constructor)) static void reproof_start(void) {{ reproof_map(); }}
REPROOF_SHARED int reproof_on(unsigned reproof_slot, int reproof_differs) {{
  reproof_word* reproof_t = __atomic_load_n(&reproof_table, __ATOMIC_RELAXED);
  if (!reproof_t) reproof_t = reproof_map();
  if (reproof_t[{mode}] == {first_slot} + reproof_slot) {{
    if (__atomic_load_n(&reproof_looping, __ATOMIC_RELAXED)) return 1;
    if (__atomic_add_fetch(reproof_t + {hits}, 1, __ATOMIC_RELAXED) <= reproof_t[{limit}] &&
        !__atomic_load_n(reproof_t + {alarm}, __ATOMIC_RELAXED))
      return 1;
    __atomic_store_n(&reproof_looping, 1, __ATOMIC_RELAXED);
    reproof_watch(reproof_note, 0);
    __atomic_store_n(reproof_t + {alarm}, ~(reproof_word)0, __ATOMIC_RELAXED);
    return 1;
  }}
  if (reproof_t[{mode}] == {probing}) {{
    reproof_t += {header} + 2 * reproof_slot;
    
    if (__atomic_load_n(reproof_t, __ATOMIC_RELAXED) < {most_hits}) {{
      __atomic_fetch_add(reproof_t, 1, __ATOMIC_RELAXED);
      if (reproof_differs) __atomic_fetch_add(reproof_t + 1, 1, __ATOMIC_RELAXED);
      return 0;
    }}
    if (!reproof_differs) return 0;
    if (!__atomic_load_n(reproof_t + 1, __ATOMIC_RELAXED)) __atomic_store_n(reproof_t + 1, 1, __ATOMIC_RELAXED);
  }}
  __atomic_store_n(reproof_off + reproof_slot, 1, __ATOMIC_RELAXED);
  return 0;
}}
#define REPROOF_ON(slot, differs) (!__atomic_load_n(reproof_off + slot, __ATOMIC_RELAXED) && reproof_on(slot, differs))
#ifdef __cplusplus
}}
#endif
)";

}  // namespace

std::string warning_pragmas() {
  std::string source;
  for (const std::string_view warning : split(silenced_warnings, ' '))
    source += fmt::format("#pragma GCC diagnostic ignored \"-W{}\"\n", warning);
  return source;
}

std::string runtime_source(const fs::path& table, std::size_t slots) {
  std::string source = warning_pragmas();
  std::string path;
  for (const char c : table.string()) path += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  using fmt::arg;
  using namespace switch_layout;
  source += "#ifndef REPROOF_SHARED\n";
  source += fmt::format(
      fmt::runtime(runtime_template), arg("path", path), arg("open_flags", O_RDWR | O_CLOEXEC),
      arg("size", words_for(slots) * sizeof(Word)), arg("protection", PROT_READ | PROT_WRITE),
      arg("sharing", MAP_SHARED), arg("mode", +Mode), arg("limit", +HitLimit), arg("hits", +Hits),
      arg("header", +HeaderWords), arg("alarm", +LoopAlarm), arg("slots", slots), arg("loaded", +Loaded),
      arg("signals", +Signals),
      arg("watched", 1 << SIGHUP | 1 << SIGINT | 1 << SIGQUIT | 1 << SIGALRM | 1 << SIGTERM | 1 << SIGXCPU),
      arg("most_hits", most_counted_hits), arg("probing", probing), arg("first_slot", first_slot));
  return source + "#endif\n";
}

std::string file_prologue(const std::string& runtime, const std::string& file) {
  // It is read at start, so that neither the compiler nor the linker drops it.
  constexpr const char* marked = R"(#ifndef HAS_{0}
#define HAS_{0}
__attribute__((constructor)) static void mark_{0}(void) {{
  static volatile char reproof_mark[] = "\0{0}";
  reproof_mark[0] = reproof_mark[0];
}}
#endif
#line 1
)";
  return runtime + fmt::format(fmt::runtime(marked), probe_mark(file));
}

}  // namespace reproof::scan
