#include "support/cell_log.hpp"

#include "testing/catch.hpp"

using namespace reproof;

TEST_CASE("a log keeps both ends and says how much it dropped") {
  CellLog log;
  log.append("first");
  CHECK(log.text() == "first");
  for (int i = 0; i < 1000; ++i) log.append(std::string(10'000, 'x'));
  log.append("last");
  const std::string text = log.text();
  CHECK((text.starts_with("first") && text.ends_with("last")));
  CHECK(text.size() < 2 * CellLog::kept_at_each_end + 100);
  CHECK(text.find("[" + std::to_string(10'000'009 - 2 * CellLog::kept_at_each_end) + " bytes") !=
        std::string::npos);
}
