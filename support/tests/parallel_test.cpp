#include "support/parallel.hpp"

#include <algorithm>
#include <atomic>

#include "support/error.hpp"
#include "testing/catch.hpp"

using namespace reproof;

TEST_CASE("parallel work does each index once, and passes on a failure") {
  std::vector<std::atomic<int>> done(100);
  run_in_parallel(done.size(), 4, [&](unsigned, size_t index) { ++done[index]; });
  CHECK(std::count(done.begin(), done.end(), 1) == 100);
  CHECK_THROWS_WITH(run_in_parallel(9, 4, [](unsigned, size_t) { throw Error("broken"); }), "broken");
}
