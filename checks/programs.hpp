#pragma once

#include <optional>

#include "checks/test_list.hpp"

namespace reproof::regress {

/// Tells which test program or package each record is from, since a name is unique only within one.
class TestPrograms {
 public:
  explicit TestPrograms(std::vector<TestRecord>& records) : records_(records) {}

  /// A line of output, once the results before it are among the records.
  void read(std::string_view line);
  /// What follows is from another program.
  void next() { current_ = {.number = current_.number + 1}; }

  [[nodiscard]] const TestProgram& current() const { return current_; }

 private:
  std::vector<TestRecord>& records_;
  TestProgram current_;
  /// Go names a package only after its tests, which start at this record.
  std::optional<std::size_t> first_of_package_;
};

}  // namespace reproof::regress
