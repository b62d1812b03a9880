cmake_minimum_required(VERSION 3.22)
project(notifier LANGUAGES CXX)

set(REPROOF_GIT_URL "" CACHE STRING "Build reproof's libraries from this repository, instead of finding them")
set(REPROOF_GIT_TAG main CACHE STRING "The branch, tag or commit to build")

if(REPROOF_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(reproof GIT_REPOSITORY "${REPROOF_GIT_URL}" GIT_TAG "${REPROOF_GIT_TAG}")
  FetchContent_MakeAvailable(reproof)
else()
  find_package(reproof 0.1 REQUIRED)
endif()

add_executable(notifier notifier.cpp)

add_executable(notifier_smoke smoke.cpp)
target_link_libraries(notifier_smoke PRIVATE reproof::smoke reproof::relay)
add_dependencies(notifier_smoke notifier)
