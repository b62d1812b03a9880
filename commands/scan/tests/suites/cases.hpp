#pragma once
// Catch2 and doctest spell these alike.

#include "commands/scan/tests/suites/subject.hpp"

TEST_CASE("First") {
  is_prepared = true;
  CHECK(call("a") == 1);
}

TEST_CASE("NeedsFirst") {
  call("d");
  CHECK(is_prepared);
  CHECK(call("b") == 1);
}

TEST_CASE("-an 'Odd', \"name\" [with] ~signs") { CHECK(call("c") == 1); }

TEST_CASE("Blind") { CHECK(call("d") >= 0); }

TEST_CASE("LeftOut") { CHECK(call("d") == 1); }
