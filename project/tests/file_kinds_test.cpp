#include "project/file_kinds.hpp"

#include "testing/catch.hpp"

using namespace reproof;

TEST_CASE("tests are known by whole words of their path") {
  for (const char* file : {"test/a.c", "src/a_test.cpp", "src/ATest.cpp", "test_a.py", "conftest.py",
                           "a.test.js", "a.spec.ts", "spec/a.js", "src/__tests__/a.js"}) {
    CAPTURE(file);
    CHECK(is_test_file(file));
  }
  for (const char* file :
       {"src/latest.cpp", "attestation/a.c", "testimony.py", "spec/a.c", "format_spec.js"}) {
    CAPTURE(file);
    CHECK_FALSE(is_test_file(file));
  }
}

TEST_CASE("code beside the product is known by whole words of its path") {
  for (const char* file :
       {"3rd-party/a.h", "a.pb.cc", ".pc/a.c", ".eslintrc.js", "benches/a.rs", "a_fuzzer.c"}) {
    CAPTURE(file);
    CHECK(is_side_code(file));
  }
  for (const char* file : {"src/external_sort.cpp", "workbench/a.c", "tests/a.c"}) {
    CAPTURE(file);
    CHECK_FALSE(is_side_code(file));
  }
}

TEST_CASE("all that a scan may mutate counts as compiled") {
  for (const char* file : {"a.c", "a.C", "a.c++", "a.tpp", "a.tcc", "a.rs"}) {
    CAPTURE(file);
    CHECK(is_compiled_source(file));
  }
  CHECK_FALSE(is_compiled_source("a.py"));
}
