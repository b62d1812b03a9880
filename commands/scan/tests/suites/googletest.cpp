#include <gtest/gtest.h>

#include "commands/scan/tests/suites/subject.hpp"

TEST(Sample, First) {
  is_prepared = true;
  EXPECT_EQ(call("a"), 1);
}

TEST(Sample, NeedsFirst) {
  call("d");
  EXPECT_TRUE(is_prepared);
  EXPECT_EQ(call("b"), 1);
}

class Odd : public testing::TestWithParam<int> {};
TEST_P(Odd, Name) { EXPECT_EQ(call("c"), GetParam()); }
INSTANTIATE_TEST_SUITE_P(An, Odd, testing::Values(1));

TEST(Sample, Blind) { EXPECT_GE(call("d"), 0); }

TEST(Sample, LeftOut) { EXPECT_EQ(call("d"), 1); }
