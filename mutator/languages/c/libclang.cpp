#include "mutator/languages/c/libclang.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/number.hpp"

namespace reproof::scan {
namespace {

constexpr int oldest_version = 17;
constexpr int newest_version = 30;

std::vector<std::string> library_names() {
  if (const char* chosen = std::getenv("REPROOF_LIBCLANG"); chosen != nullptr && *chosen != '\0')
    return {chosen};
  std::vector<std::string> names{REPROOF_BUILT_WITH_LIBCLANG};
  for (int version = newest_version; version >= oldest_version; --version)
    names.push_back("libclang-" + std::to_string(version) + ".so.1");
  names.insert(names.end(), {"libclang.so", "libclang.so.13"});
  return names;
}

bool bind(Libclang& api, void* library) {
  bool complete = true;
  const auto bind_one = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(::dlsym(library, name));
    complete = complete && function != nullptr;
  };
#define REPROOF_BIND(name) bind_one(api.name, "clang_" #name);
  REPROOF_LIBCLANG_FUNCTIONS(REPROOF_BIND)
#undef REPROOF_BIND
  return complete;
}

/// Left to itself, clang looks beside the unit's compiler, which is seldom its own.
std::string find_resource_dir(const Libclang& api) {
  Dl_info library{};
  if (::dladdr(reinterpret_cast<void*>(api.getClangVersion), &library) == 0) return "";
  constexpr std::string_view label = "version ";
  const std::string version = api.take(api.getClangVersion());
  const std::size_t at = version.find(label);
  const auto major =
      at == std::string::npos ? std::nullopt : leading_number(version.substr(at + label.size()));
  if (!major) return "";
  std::error_code absent;
  const fs::path folder = fs::canonical(library.dli_fname, absent).parent_path();
  for (const fs::path& libraries : {folder, folder.parent_path() / "lib"}) {
    const fs::path resources = libraries / "clang" / std::to_string(*major);
    if (fs::exists(resources / "include/stddef.h", absent)) return resources;
  }
  return "";
}

Libclang load() {
  std::string first_fault;
  for (const std::string& name : library_names()) {
    void* library = ::dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (Libclang api{.file = name}; library != nullptr && bind(api, library)) {
      api.resource_dir = find_resource_dir(api);
      return api;
    }
    if (first_fault.empty()) first_fault = library == nullptr ? ::dlerror() : name + " is too old";
    if (library != nullptr) ::dlclose(library);
  }
  throw Error(
      "reading C and C++ needs libclang " + std::to_string(oldest_version) + " or newer (" + first_fault +
      "); install libclang1-19 and libclang-common-19-dev, or set REPROOF_LIBCLANG to the library's path");
}

}  // namespace

std::string Libclang::take(CXString text) const {
  const char* characters = getCString(text);
  std::string copy = characters != nullptr ? characters : "";
  disposeString(text);
  return copy;
}

const Libclang& libclang() {
  static const Libclang api = load();
  return api;
}

}  // namespace reproof::scan
