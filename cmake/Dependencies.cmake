if(POLICY CMP0167)
  cmake_policy(SET CMP0167 NEW)
endif()

find_package(Threads REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

if(NOT REPROOF_PROGRAM)
  return()
endif()

# What scripts/setup fetches lies below it.
set(REPROOF_DATA_HOME "$ENV{XDG_DATA_HOME}")
if(NOT REPROOF_DATA_HOME)
  set(REPROOF_DATA_HOME "$ENV{HOME}/.local/share")
endif()

find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(pugixml REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(SECCOMP REQUIRED IMPORTED_TARGET libseccomp>=2.5)

if(REPROOF_FIXTURES)
  pkg_check_modules(FIXTURE_CLIENTS QUIET libnats libmongoc-1.0)
  if(NOT FIXTURE_CLIENTS_FOUND)
    message(FATAL_ERROR "The shipped proofs need libnats and libmongoc. Install them with `scripts/setup build`, "
                        "or leave the proofs out with -DREPROOF_FIXTURES=OFF.")
  endif()
endif()
