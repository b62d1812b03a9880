#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <exception>
#include <iostream>

#include "testing/installed.hpp"

int main(int argc, char** argv) {
  try {
    // Catch2's own code is its number of failures, which could be 77.
    if (Catch::Session().run(argc, argv) != 0) return 1;
    constexpr int skipped = 77;
    return reproof::testing::has_skipped() ? skipped : 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
