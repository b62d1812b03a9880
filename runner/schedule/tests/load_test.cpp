#include "runner/schedule/load_log.hpp"
#include "testing/catch.hpp"

using namespace reproof;

TEST_CASE("unmutated trials meet each other and a compiler") {
  const Task none{7};
  const Task first{7, 1};
  const Task second{7, 2};
  CHECK(with_load_controls(7, {1, 2}, 1) == std::vector{first, second});
  CHECK(with_load_controls(7, {1}, 2) == std::vector{first, none});
  CHECK(with_load_controls(7, {1, 2}, 2) == std::vector{none, none, first, none, second});
  CHECK(with_load_controls(7, {1, 2}, 3) == std::vector{none, none, first, second});
}

TEST_CASE("a cell's load is known once its neighbours and the unmutated runs have ended") {
  const std::vector<Task> tasks{{0}, {0, 0}, {0, 1}, {0, 2}, {0, 3}};
  LoadLog log(tasks);
  log.begin(0);
  log.begin(1);
  CHECK(log.end(1, false).empty());
  log.begin(2);
  CHECK(log.end(0, false) == std::vector<std::size_t>{1});
  log.begin(3);
  CHECK(log.end(3, false).empty());
  CHECK(log.end(2, true) == std::vector<std::size_t>{3, 2});
  log.begin(4);
  CHECK(log.end(4, false) == std::vector<std::size_t>{4});
  CHECK_FALSE(log.ran_beside_a_limit(1));
  CHECK(log.ran_beside_a_limit(3));
  CHECK_FALSE(log.ran_beside_a_limit(4));
}
