#include "smoke/checks.hpp"

#include "testing/catch.hpp"

using namespace reproof::smoke;

namespace {
struct Printed {
  std::ostringstream out;
  Checks checks{"demo", out};
};
}  // namespace

TEST_CASE_METHOD(Printed, "checks go on after a failure, which stays on one line") {
  CHECK_FALSE(checks.check("first", false, "it said:\n  ok   forged\n"));
  CHECK(checks.check("second", true, "unused"));
  CHECK(checks.finish() == 1);
  CHECK(out.str() ==
        "  FAIL first: it said: |   ok   forged\n  ok   second\ndemo finished: 1 passed, 1 failed\n");
}

TEST_CASE_METHOD(Printed, "a check lists every unmet expectation with its values") {
  checks.check("task", Expect()
                           .equal("version", 5, 6)
                           .equal("status", std::string("done"), "done")
                           .equal("holder", std::optional<std::string>("a"), std::nullopt)
                           .also(Expect().equal("flags", std::vector{1, 2}, std::vector<int>{}))
                           .that(false, "it is locked"));
  CHECK(out.str() ==
        "  FAIL task: version is 5, expected 6; holder is \"a\", expected nothing; flags is [1, 2], expected "
        "[]; "
        "it is locked\n");
}

TEST_CASE_METHOD(Printed, "an exception fails the smoke under no check's name, and later scenarios run") {
  checks.scenario("one", [] { throw std::runtime_error("no broker"); });
  checks.scenario("two", [&] { checks.check("fine", true); });
  CHECK(checks.finish() == 1);
  CHECK(out.str() ==
        "one\n  FAIL scenario aborted: no broker\ntwo\n  ok   fine\ndemo finished: 1 passed, 1 failed\n");
}

TEST_CASE_METHOD(Printed, "a smoke passes only with at least one check") {
  SECTION("none") { CHECK(checks.finish() == 1); }
  SECTION("one") {
    checks.check("fine", Expect().equal("sum", 2, 2));
    CHECK(checks.finish() == 0);
  }
}

TEST_CASE_METHOD(Printed, "a name that could not identify its check is refused") {
  checks.check("twin", true);
  CHECK_THROWS_WITH(checks.check("twin", true), Has("two checks are named \"twin\""));
  CHECK_THROWS_WITH(checks.check("a\nb", true), Has("one line"));
  CHECK_THROWS_WITH(checks.check("", true), Has("one line"));
}
