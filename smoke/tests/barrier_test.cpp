#include "smoke/barrier.hpp"

#include <string>

#include "testing/catch.hpp"

using namespace reproof::smoke;

TEST_CASE("contenders all read before any writes, and write in the chosen order") {
  std::string log;
  const auto racer = [&](Barrier& barrier, char name) {
    return [&log, &barrier, name] {
      log += '?';
      barrier.arrive();
      log += name;
    };
  };
  Barrier first;
  Barrier second;
  Contender a(first, racer(first, 'a'));
  Contender b(second, racer(second, 'b'));
  CHECK(log == "??");
  b.finish();
  CHECK(log == "??b");
  a.finish();
  CHECK(log == "??ba");
}

TEST_CASE("a barrier holds only the first arrival, and a destroyed contender is let go") {
  Barrier barrier;
  bool passed = false;
  {
    const Contender held(barrier, [&] {
      barrier.arrive();
      passed = true;
    });
    barrier.arrive();
    CHECK_FALSE(passed);
  }
  CHECK(passed);
}

TEST_CASE("a contender that is never held is an error") {
  Barrier barrier;
  CHECK_THROWS_WITH(Contender(barrier, [] {}), Has("returned without being held"));
  CHECK_THROWS_WITH(Contender(barrier, [] { throw std::runtime_error("early"); }), "early");
}

TEST_CASE("finish rethrows what the call threw") {
  Barrier barrier;
  Contender contender(barrier, [&] {
    barrier.arrive();
    throw std::runtime_error("late");
  });
  CHECK_THROWS_WITH(contender.finish(), "late");
}
