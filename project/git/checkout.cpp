#include "project/git/checkout.hpp"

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

/// The user's repository writes a checkout's files, since it knows its filters and where a partial clone's
/// blobs are.
Command writing_command(const ObjectStore& store, const fs::path& top, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c",
                                       "index.sparse=false"});
  Command command = store.command(arguments);
  command.directory = top;
  command.environment["GIT_WORK_TREE"] = top;
  command.environment["GIT_INDEX_FILE"] = top / ".git/index";
  return command;
}

void check_out(const ObjectStore& store, const std::string& commit, const fs::path& folder) {
  make_borrowing_repository(store, commit, folder);
  checked_output(
      writing_command(store, folder, {"read-tree", "--no-recurse-submodules", "--reset", "-u", commit}));

  for (const Submodule& submodule : store.submodules(commit)) {
    submodule.require_commit();
    check_out(submodule.store, submodule.commit, folder / submodule.path);
  }
}

}  // namespace

Checkout::Checkout(const Repository& repository, const std::string& commit)
    : store_{repository.project().git_dir.value_or(""), repository.project().top},
      commit_(commit),
      scratch_({repository.project().top}) {
  cleanup_.emplace(removal_line(scratch_.path()));
  const Project& original = repository.project();
  const fs::path top = scratch_.path() / "checkout" / original.top.filename();
  check_out(store_, commit, top);
  const fs::path root = top / original.root.lexically_relative(original.top);
  fs::create_directories(root);
  fs::create_directory(spare_dir());
  project_ = open_project(root);
}

void Checkout::take_files(const Checkout& other, const std::vector<std::string>& paths) const {
  const auto git = [&](std::vector<std::string> arguments) {
    arguments.emplace_back("--");
    arguments.insert(arguments.end(), paths.begin(), paths.end());
    Command command = writing_command(store_, project_.top, std::move(arguments));
    command.directory = project_.root;
    return checked_output(command);
  };
  git({"restore", "--no-recurse-submodules", "--staged", "--worktree", "--source", other.commit_});
  // Git chose filters and line ends by this commit's attributes, and the other's may differ.
  for (const std::string& name : git_entries(git({"ls-files", "-z"}))) {
    const fs::path source = other.project_.root / name;
    if (fs::is_regular_file(fs::symlink_status(source)))
      fs::copy_file(source, project_.root / name, fs::copy_options::overwrite_existing);
  }
}

}  // namespace reproof
