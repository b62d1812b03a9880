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

struct TestSelection {
  /// Whether it ran this command, going by the command and by what that printed in a green run.
  bool (*recognises)(const PlainCommand&, std::string_view output);
  /// False if a selection could run a test that the command leaves out.
  bool (*can_split)(const PlainCommand&);
  /// The line that lists the tests which the command runs.
  std::string (*list)(const PlainCommand&);
  std::vector<ListedTest> (*read)(const PlainCommand&, std::string_view listing);
  /// The line that runs these neighbours alone.
  std::string (*select)(const PlainCommand&, std::span<const ListedTest>);
  /// Whether the green output of such a line shows that it ran no other test.
  bool (*ran_only)(std::span<const ListedTest>, std::string_view output) = [](auto, auto) { return true; };
};

/// Null for a suite of any other framework, and for one that cannot be split.
const TestSelection* selection_for(const PlainCommand& command, std::string_view output);

/// The line that runs only the file of the test with this id. Empty unless the command is a runner that takes
/// one.
std::string line_for_file_of(const PlainCommand& command, std::string_view test_id);

// For the frameworks' own use.

void add_listed(std::vector<ListedTest>& tests, std::string name);

bool has_argument(const PlainCommand& command, std::initializer_list<std::string_view> prefixes);

/// A script may take an added argument for something else, so only a compiled program gets one.
std::string if_compiled(const PlainCommand& command, const std::string& steps);

/// With a backslash before each ASCII sign, as both Catch2's filters and CTest's patterns take it.
std::string escaped_names(std::span<const ListedTest> tests, std::string_view separator);

}  // namespace reproof
