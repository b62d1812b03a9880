// What a scan takes for a kill, and for proof that code never runs.

#include <fmt/format.h>

#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof;
using namespace reproof::testing;

TEST_CASE("the default build makes each program that CTest runs, and no other") {
  const std::string generator = GENERATE("Ninja", "'Unix Makefiles'");
  const SampleProject project({{"CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(p C)
enable_testing()
add_library(l a.c)
add_executable(broken EXCLUDE_FROM_ALL broken.c)
add_subdirectory(tests))"},
                               {"tests/CMakeLists.txt", R"(add_executable(t EXCLUDE_FROM_ALL main.c)
set_target_properties(t PROPERTIES OUTPUT_NAME runner)
target_link_libraries(t l)
add_test(NAME both COMMAND t))"},
                               {".gitignore", "out\n"},
                               {"a.c", "int a(int n) { if (n) return 1; return 0; }\n"},
                               {"broken.c", "int missing(void);\nint main(void) { return missing(); }\n"},
                               {"tests/main.c", "int a(int);\nint main(void) { return a(0) || !a(1); }"}});
  REQUIRE(project.sh("cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_C_COMPILER_WORKS=1 -B out -G " +
                     generator) == 0);
  const Outcome outcome = project.reproof({"scan", "--timeout", "2m", "--json", project.report_file()});
  INFO(outcome.text);
  CHECK(outcome.grades() == Words(3, "KILLED"));
}

TEST_CASE("a scan sees the code that the compiler's flags turn on, also in a submodule") {
  const auto [flag, macro] =
      GENERATE(table<std::string, std::string>({{"-fopenmp", "_OPENMP"},
                                                {"-ffinite-math-only", "__FINITE_MATH_ONLY__"},
                                                {"-fstack-protector-all", "__SSP_ALL__"}}));
  const SampleProject project(
      {{"core/a.c", "#if " + macro + R"(
#ifdef _OPENMP
#include <omp.h>
#endif
int f(int live) { if (live) return 1; return 0; }
#else
int f(int dead) { if (dead) return 1; return 0; }
#endif
)"},
       {"compile_commands.json",
        R"([{"directory": "core", "file": "a.c", "command": "gcc )" + flag + R"( -c a.c"}])"}});
  REQUIRE(project.sh("cd core && git init -q && git add . && git -c user.name=t -c user.email=t@example.test "
                     "commit -qm a") == 0);
  project.commit();
  CHECK(column(project.reproof({"scan", "--list", "--json", project.report_file()}), "original") ==
        Words(3, "live"));
}
