#pragma once
// How to list a suite's tests, and how to run some of them until one fails.

#include <chrono>
#include <span>

#include "support/plain_command.hpp"

namespace reproof {

struct ListedTest {
  std::string name;
  /// In the listing, from 1.
  std::size_t number = 0;
  /// For a CTest test whose result is just its program's: the line that runs that program without CTest.
  std::string direct_line;
  /// The time that CTest would have given it.
  std::chrono::milliseconds timeout = std::chrono::milliseconds::max();
};

struct Framework {
  /// The line that lists the tests which the command runs.
  std::string (*list)(const PlainCommand&);
  std::vector<ListedTest> (*read)(const PlainCommand&, std::string_view listing);
  /// The line that runs these neighbours alone.
  std::string (*select)(const PlainCommand&, std::span<const ListedTest>);
  /// Whether the green output of such a line shows that it ran no other test.
  bool (*ran_only)(std::span<const ListedTest>, std::string_view output) = [](auto, auto) { return true; };
};

/// GoogleTest, Catch2, doctest or CTest, going by the command and by what it printed in a green run. Null for
/// any other suite, and where a selection could run a test that the command leaves out.
const Framework* framework_of(const PlainCommand& command, std::string_view output);

}  // namespace reproof
