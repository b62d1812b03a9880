#include "checks/records/outline.hpp"

#include <fmt/format.h>

#include "checks/records/line_steps.hpp"
#include "support/number.hpp"

namespace reproof::output {

void Outline::begin_program(std::string_view framework) {
  if (!running.empty())
    note_stop(
        fmt::format("a {} run ended before its last test did; mend or skip the test that ends it", running));
  running = framework;
}

void Outline::end_program(bool tells_of_stops) {
  running = {};
  shows_end = tells_of_stops;
}

void Outline::note_stop(std::string why) {
  if (stop_.empty()) stop_ = std::move(why);
}

void Outline::note_stop_flag(std::string_view flag) {
  note_stop(fmt::format("the suite stops at a failure, since it has {}; run it without that", flag));
}

Completeness Outline::finish() {
  begin_program("");
  return {stop_, shows_end && !has_steps};
}

std::size_t number_before(std::string_view line, std::string_view word) {
  if (!contains(line, word)) return 0;
  const std::string_view left = before(line, word);
  return leading_number(left.substr(left.find_last_not_of("0123456789") + 1)).value_or(0);
}

std::size_t sum_of_outcomes(std::string_view line) {
  std::size_t total = 0;
  for (const char* word : {" passed", " failed", " skipped", " ignored"}) total += number_before(line, word);
  return total;
}

}  // namespace reproof::output
