#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "project/git/changed_lines.hpp"
#include "project/git/checkout.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/sample_project.hpp"

namespace reproof {
namespace {

using testing::Files;
using testing::SampleProject;
using Names = std::set<std::string>;

const std::string odd = "odd \"name\"\n\t*\xff.c";
const std::string git = "git -c user.name=t -c user.email=t@example.com -c protocol.file.allow=always ";

/// The name, size and date of every file, the git directory's too.
std::string state_of(const fs::path& folder) {
  return capture(shell("find . -type f -printf '%p %s %T@\\n' | sort", folder)).output;
}

TEST_CASE("the changed set is the three-dot diff, seen from the project's root") {
  const SampleProject sample({{"app/old.c", "a\n"}, {"app/gone.c", "b\n"}, {"app/kept.c", "1\n2\n3\n"}});
  sample.commit();
  REQUIRE(sample.sh("git branch -q trunk && git checkout -qb change && git mv app/old.c app/new.c") == 0);
  fs::remove(sample.root / "app/gone.c");
  sample.write("app/" + odd, "c\n");
  sample.write("beside.txt", "d\n");
  sample.commit();
  REQUIRE(sample.sh("git checkout -q trunk && echo moved on > app/later.c") == 0);
  sample.commit();
  REQUIRE(sample.sh("git checkout -q change && touch app/new.c") == 0);
  sample.write("app/kept.c", "1\ntwo\n3\n");
  sample.write("app/fresh.c", "e\n");
  const std::string before = state_of(sample.root);

  const Repository repository(open_project(sample.root / "app"));
  const std::string fork = repository.merge_base("trunk", "HEAD");
  CHECK(repository.changed_files(fork, "HEAD") == Names{"../beside.txt", "gone.c", "new.c", "old.c", odd});
  CHECK(repository.uncommitted_files() == std::map<std::string, bool>{{"fresh.c", false}, {"kept.c", true}});
  CHECK(repository.read_files(repository.resolve("HEAD", "--head"),
                              {odd, "gone.c", "./kept.c", "../beside.txt", "../../out", ".", "kept.c/x"}) ==
        Files{{odd, "c\n"}, {"./kept.c", "1\n2\n3\n"}, {"../beside.txt", "d\n"}});

  const ChangedLines lines(repository, "trunk", "--since", [](const std::string&) { return true; });
  CHECK(lines.touches("kept.c", 2, 2));
  CHECK_FALSE(lines.touches("kept.c", 3, 9));
  CHECK(lines.touches(odd, 1, 1));
  CHECK(lines.touches("fresh.c", 1, 1));
  CHECK_FALSE(lines.has("later.c"));
  CHECK(state_of(sample.root) == before);
}

TEST_CASE("changed lines are followed into a submodule") {
  const SampleProject sample(Files{{"a.c", "1\n2\n3\n"}});
  sample.commit();
  REQUIRE(sample.sh("git tag without && git clone -q . \"$OUTSIDE/lib\" && " + git +
                    "submodule -q add \"$OUTSIDE/lib\" lib") == 0);
  sample.commit();
  sample.write("lib/a.c", "one\n2\n3\n");
  REQUIRE(sample.sh("git tag with && " + git + "-C lib commit -qam one") == 0);
  sample.commit();
  sample.write("lib/a.c", "one\n2\nthree\n");
  sample.write("lib/fresh.c", "1\n");
  const auto since = [&](const std::string& tag) {
    return ChangedLines(Repository(open_project(sample.root)), tag, "--since",
                        [](const std::string& file) { return file.ends_with(".c"); });
  };
  const ChangedLines lines = since("with");
  CHECK(lines.touches("lib/a.c", 1, 1));
  CHECK_FALSE(lines.touches("lib/a.c", 2, 2));
  CHECK(lines.touches("lib/a.c", 3, 3));
  CHECK(lines.touches("lib/fresh.c", 1, 1));
  CHECK(since("without").touches("lib/a.c", 2, 2));
}

TEST_CASE("a missing revision or history gets an error that says what to fetch") {
  const SampleProject sample;
  sample.commit();
  REQUIRE(sample.sh("git branch -q trunk && git checkout -qb change && echo x > x") == 0);
  sample.commit();
  REQUIRE(sample.sh("git clone -q --depth 1 \"file://$PWD\" \"$OUTSIDE/clone\"") == 0);
  const Repository clone(open_project(sample.outside / "clone"));
  const auto fork_from = [&](const std::string& revision) {
    return clone.merge_base(clone.resolve(revision, "--base"), "HEAD");
  };
  CHECK_THROWS_WITH(fork_from("origin/trunk"),
                    Has("`git fetch --unshallow origin trunk:refs/remotes/origin/trunk`"));
  CHECK_THROWS_WITH(fork_from("HEAD~1"), Has("`git fetch --unshallow`"));
  CHECK_THROWS_WITH(fork_from("--all"), Has("--base: git knows no commit"));
  CHECK_THROWS_WITH(fork_from(""), Has("--base is empty"));
  (void)clone.git({"fetch", "-q", "--depth=1", "origin", "trunk:refs/remotes/origin/trunk"});
  CHECK_THROWS_WITH(fork_from("trunk"), Has("did you mean origin/trunk?"));
  CHECK_THROWS_WITH(fork_from("origin/trunk"), Has("`git fetch --unshallow`"));
  CHECK_THROWS_WITH(Repository(open_project(sample.outside)), Has("not in a git repository"));
}

TEST_CASE("a checkout is the commit alone, and leaves the user's repository as it was") {
  const SampleProject sample({{"app/" + odd, "old\n"}});
  sample.commit();
  REQUIRE(sample.sh("git clone -q . \"$OUTSIDE/lib\" && " + git +
                    "submodule -q add \"$OUTSIDE/lib\" app/lib" + " && ln -s lib/rules.sh app/link") == 0);
  sample.commit();
  REQUIRE(sample.sh("git tag v1") == 0);
  SECTION("with the submodule in place") {}
  SECTION("with the submodule since removed") { REQUIRE(sample.sh("git rm -q app/lib") == 0); }
  sample.write("app/" + odd, "new\n");
  sample.commit();
  sample.write("app/untracked", "");
  for (const std::string insertion : {"post-checkout", "post-index-change", "reference-transaction"})
    sample.write(".git/hooks/" + insertion,
                 "#!/bin/sh\ntouch " + shell_quote((sample.root / "ran").string()));
  REQUIRE(sample.sh("chmod +x .git/hooks/*") == 0);
  const std::string before = state_of(sample.root);

  ::setenv("GIT_DIR", (sample.root / ".git").c_str(), 1);
  ::setenv("GIT_INDEX_FILE", (sample.root / ".git/index").c_str(), 1);
  const Repository repository(open_project(sample.root / "app"));
  const std::string commit = repository.resolve("v1", "--base");
  CHECK(repository.read_files(commit, {"lib/rules.sh", "lib"}) == Files{{"lib/rules.sh", testing::rules_sh}});
  fs::path root;
  {
    const Checkout checkout(repository, commit);
    root = checkout.project().root;
    CHECK_FALSE(is_within(root, sample.root));
    CHECK(read_file(root / odd) == "old\n");
    CHECK(read_file(root / "link") == testing::rules_sh);
    CHECK(capture(shell("git status --porcelain; git describe --tags; git tag v2", root)).output == "v1\n");
  }
  CHECK_FALSE(fs::exists(root));
  CHECK(state_of(sample.root) == before);
}

TEST_CASE("a checkout does not outlive a process that is killed") {
  const SampleProject sample;
  sample.commit();
  const pid_t child = ::fork();
  if (child == 0) {
    const Repository repository(open_project(sample.root));
    const Checkout checkout(repository, repository.resolve("HEAD", "--head"));
    write_file(sample.outside / "where", checkout.spare_dir().parent_path().string());
    ::raise(SIGKILL);
  }
  REQUIRE(::waitpid(child, nullptr, 0) == child);
  const fs::path folder = read_file(sample.outside / "where");
  CHECK(testing::eventually([&] { return !fs::exists(folder); }));
}

}  // namespace
}  // namespace reproof
