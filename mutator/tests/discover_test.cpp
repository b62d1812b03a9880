#include "mutator/tests/project.hpp"

using namespace reproof;
using namespace reproof::mutator_tests;
using Paths = std::vector<fs::path>;

TEST_CASE("discovery finds both kinds of name, and leaves other projects' alone") {
  const Project project;
  for (const char* file :
       {"z.mutations.json", "a/mutations/b.json", "a/mutations/c.mutations.json", ".ci/d.mutations.json",
        "a/mutations/deep/no.json", "a/mutations/no.txt", "mutations.json", "._z.mutations.json",
        ".reproof/no.mutations.json", "a/node_modules/x/no.mutations.json", "clone/.git/HEAD",
        "clone/no.mutations.json", "submodule/.git", "submodule/no.mutations.json"}) {
    project.write(file, "");
  }
  project.sh("ln -s . circle");
  CHECK(discover_fixtures(project.root) == Paths{".ci/d.mutations.json", "a/mutations/b.json",
                                                 "a/mutations/c.mutations.json", "z.mutations.json"});
}

TEST_CASE("discovery skips the folders that git ignores") {
  const Project project;
  project.sh("git init -q");
  project.write(".gitignore", "build*/\n");
  for (const char* file : {"new/a.mutations.json", "new/build é/no.mutations.json", "build/no.mutations.json",
                           "builder/kept.mutations.json", ".git/no.mutations.json"}) {
    project.write(file, "");
  }
  project.sh("git add -f builder");
  CHECK(discover_fixtures(project.root) == Paths{"builder/kept.mutations.json", "new/a.mutations.json"});
  CHECK(discover_fixtures(project.root / "new") == Paths{"a.mutations.json"});
  CHECK(discover_fixtures(project.root / "build") == Paths{"no.mutations.json"});
}
