#include "checks/records/check_names.hpp"

#include "testing/catch.hpp"

using reproof::output::CheckNames;
using Names = std::vector<std::string>;

TEST_CASE("a failure belongs to the check whose pass it names, whatever details each has") {
  CheckNames names({"limit", "limit holds (port 4711)", "group: a", "group: b", "listens on 4711", "case 1",
                    "case 2", "joins (port 1)", "joins (port 2)", "Guard.admits", "TestQueue"});
  CHECK(names.of_red("limit: got 3") == Names{"limit"});
  CHECK(names.of_red("limit holds: got x") == Names{"limit holds (port 4711)"});
  CHECK(names.of_red("limit holds (port 4712): got x") == Names{"limit holds (port 4711)"});
  CHECK(names.of_red("group: b: got 3") == Names{"group: b"});
  CHECK(names.of_red("listens on 5000: refused") == Names{"listens on 4711"});
  CHECK(names.of_red("case 2: got 1") == Names{"case 2"});
  CHECK(names.of_red("joins: refused") == Names{"joins (port 1)", "joins (port 2)"});
  CHECK(names.of_red("guard.py::Guard::admits: assert 0") == Names{"Guard.admits"});
  CHECK(names.of_red("TestQueue/empty: got 1") == Names{"TestQueue"});

  CHECK(names.of_red("case 3: got 1") == Names{"case 3"});
  CHECK(names.of_red("group: c") == Names{"group"});
  CHECK(names.of_red("limit: in a hook: no server").empty());
}

TEST_CASE("a label names the checks that it fits best") {
  CheckNames names({"limit", "limit zero", "a.js > small", "smaller", "holds (port 4711)", "holds on"});
  CHECK(names.named_by("limit") == Names{"limit"});
  CHECK(names.named_by("FAIL limit") == Names{"limit"});
  CHECK(names.named_by("small") == Names{"a.js > small"});
  CHECK(names.named_by("holds") == Names{"holds (port 4711)"});
  CHECK(names.named_by("imi") == Names{"limit", "limit zero"});
  CHECK(names.named_by("").empty());
  CHECK(names.named_by("silent").empty());
  names.of_red("silent: got 3");
  CHECK(names.named_by("silent") == Names{"silent"});
}
