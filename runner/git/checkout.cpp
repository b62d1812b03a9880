#include "runner/git/checkout.hpp"

#include "runner/git/store.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

void make_borrowing_repository(const ObjectStore& store, const std::string& commit, const fs::path& folder) {
  fs::create_directories(folder);
  const std::string hash(trim(store.git({"rev-parse", "--show-object-format"})));
  Command init = git_command(folder, {"init", "-q", "--template=", "--object-format=" + hash});
  init.environment["GIT_DEFAULT_REF_FORMAT"] = "files";
  checked_output(init);

  const fs::path own = folder / ".git";
  write_file(own / "config", read_file(own / "config") + "[core]\n\thooksPath = /dev/null\n");
  write_file(own / "objects/info/alternates", store.path_of("objects").string() + "\n");
  if (const auto cut = try_read_file(store.path_of("shallow"))) write_file(own / "shallow", *cut);
  // Builds often take their version from `git describe`.
  write_file(own / "packed-refs",
             store.git({"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"}));
  write_file(own / "HEAD", commit + "\n");
}

void check_out(const ObjectStore& store, const std::string& commit, const fs::path& folder) {
  make_borrowing_repository(store, commit, folder);
  // The user's repository writes the files, since it knows its filters and where a partial clone's blobs are.
  Command unpack =
      store.command({"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c",
                     "index.sparse=false", "read-tree", "--no-recurse-submodules", "--reset", "-u", commit});
  unpack.directory = folder;
  unpack.environment["GIT_WORK_TREE"] = folder;
  unpack.environment["GIT_INDEX_FILE"] = folder / ".git/index";
  checked_output(unpack);

  for (const Submodule& submodule : store.submodules(commit)) {
    submodule.require_commit();
    check_out(submodule.store, submodule.commit, folder / submodule.path);
  }
}

}  // namespace

Checkout::Checkout(const Repository& repository, const std::string& commit)
    : scratch_({repository.project().top}) {
  janitor_.emplace(removal_line(scratch_.path()));
  const Project& original = repository.project();
  const fs::path top = scratch_.path() / "checkout" / original.top.filename();
  check_out({original.git_dir.value_or(""), original.top}, commit, top);
  const fs::path root = top / original.root.lexically_relative(original.top);
  fs::create_directories(root);
  fs::create_directory(spare_dir());
  project_ = open_project(root);
}

}  // namespace reproof
