#pragma once
// The same suite is written here for each framework. It tests the `lib.so` of the folder that it runs in, so
// that a scan's test has only that to compile.

#include <dlfcn.h>

/// The library's function of this name, called with 1.
inline int call(const char* name) {
  static void* const library = ::dlopen("./lib.so", RTLD_NOW);
  return reinterpret_cast<int (*)(int)>(::dlsym(library, name))(1);
}

/// What the first test leaves for the second.
inline bool is_prepared = false;
