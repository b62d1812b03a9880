// The report flags and `reproof report`.

#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/locations.hpp"
#include "testing/sample_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

Words every_format(const fs::path& folder) {
  Words flags;
  for (const std::string name : {"junit", "sarif", "markdown", "elements"})
    flags.insert(flags.end(), {"--" + name, folder / name});
  return flags;
}

}  // namespace

TEST_CASE("a saved report renders as its run did, with the project gone") {
  const SampleProject project;
  project.fixture({breaks_limit, harmless_edit});
  const Outcome run = project.run(every_format(project.outside / "run"));
  REQUIRE(run.code() == 1);
  CHECK(run.at("/sources/rules.sh") == rules_sh);
  CHECK(run.at("/baselines/0/checks") == R"(["small","limit","limit zero"])");
  CHECK_THAT(run.text, !Has("::error"));

  REQUIRE(project.sh("rm -r ./*") == 0);
  const fs::path file = project.outside / "saved.json";
  write_file(file, run.report);
  Words flags = every_format(project.outside / "saved");
  flags.insert(flags.begin(), {"report", file, "--annotations"});
  const Outcome saved = project.reproof(flags);
  CHECK(saved.code() == 0);
  CHECK_THAT(saved.text, Has("::error file=rules.sh,line=6,") && Has("1 KILLED, 1 SURVIVED"));
  CHECK(project.sh("diff -r $OUTSIDE/run $OUTSIDE/saved && test -s $OUTSIDE/run/junit") == 0);
  CHECK(project.reproof({"report", file, "--exit-code"}).code() == 1);
  CHECK(capture(project.command({"report", file, "--json", "-"})).output == run.report);
}

TEST_CASE("a place counts UTF-16 units, and leaves out the anchor's context") {
  const SampleProject project(Files{{"sub/text", "one\r\n😀é\xFF two\r\nthree\r\nfour\r\n"}});
  project.fixture({{.find = "two", .replace = "2", .file = "text"},
                   {.find = " two\nthree\nfour", .replace = " two\n3\nfour", .file = "text"}},
                  {{"command", json_string("true")}});
  const Outcome run = project.run({"--cwd", "sub", project.root / "a.mutations.json"});
  INFO(run.text);
  CHECK(run.at("/subfolder") == "sub");
  CHECK(run.at("/cells/0/place") ==
        R"({"end":{"column":9,"line":2},"replacement":"2","start":{"column":6,"line":2}})");
  CHECK(run.at("/cells/1/place") ==
        R"({"end":{"column":6,"line":3},"replacement":"3","start":{"column":1,"line":3}})");
}

TEST_CASE("a report flag does not overwrite an input or another report") {
  const SampleProject project(
      Files{{"a.c", "int a;"}, {"a.hxx", "int a;"}, {"shard.json", R"({"schemaVersion": 1, "cells": []})"}});
  project.fixture({breaks_limit});
  const auto refusal = [&](const Words& flags) {
    const Outcome run = project.run(flags);
    CHECK(run.code() == 2);
    return run.text;
  };
  CHECK_THAT(refusal({"--sarif", "a.mutations.json"}), Has("--sarif") && Has("looks like a fixture"));
  CHECK_THAT(refusal({"--markdown", "a.c"}), Has("looks like a source file"));
  CHECK_THAT(refusal({"--html", "a.hxx"}), Has("looks like a source file"));
  CHECK_THAT(refusal({"--junit", "shard.json"}), Has("looks like a JSON report"));
  CHECK_THAT(refusal({"--junit", "out", "--sarif", "./out"}), Has("--junit already writes to ./out"));
  CHECK(project.read("a.c") == "int a;");
}

TEST_CASE("a report to a descriptor's name is appended, and has standard output to itself") {
  const SampleProject project;
  project.fixture({breaks_limit});
  const std::string run = shell_quote((bin_dir() / "reproof").string()) + " run ";
  REQUIRE(project.sh("cd $OUTSIDE; echo keep | tee one > two; cd - >/dev/null; " + run +
                     "--json /dev/stdout --markdown /dev/fd/3 >> $OUTSIDE/one 3>> $OUTSIDE/two") == 0);
  CHECK(read_file(project.outside / "one").starts_with("keep\n{"));
  CHECK(read_file(project.outside / "two").starts_with("keep\n#"));
}

TEST_CASE("an older report behind a link is not taken for a failed run's") {
  const SampleProject project;
  project.fixture({breaks_limit});
  REQUIRE(project.run().code() == 0);
  fs::create_symlink(project.report_file(), project.outside / "link.json");
  CHECK(project.reproof({"run", "--only", "typo", "--json", project.outside / "link.json"}).code() == 2);
  CHECK(read_file(project.report_file()).empty());
}

TEST_CASE("merge does not remove one of its inputs") {
  const SampleProject project;
  project.fixture({breaks_limit});
  project.write("merged.json", project.run().report);
  const Outcome merged = project.reproof({"merge", "merged.json", "--json", "./merged.json"});
  CHECK(merged.code() == 2);
  CHECK_THAT(merged.text, Has("is also one of the reports to merge"));
  CHECK(fs::exists(project.root / "merged.json"));
}

TEST_CASE("an error message issues no workflow command") {
  const Outcome outcome = SampleProject().reproof({"report", "none\n::error::x"});
  CHECK(outcome.code() == 2);
  CHECK_THAT(outcome.text, Has("none\n\\::error::x"));
}
