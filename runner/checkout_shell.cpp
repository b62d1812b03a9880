#include "runner/checkout_shell.hpp"

#include <set>

#include "runner/workspace/run_token.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// The folders of installed tools in the user's repository, which no revision holds.
std::vector<fs::path> tool_folders(const Project& project) {
  std::set<fs::path> folders{environment_variable("VIRTUAL_ENV"), environment_variable("CONDA_PREFIX")};
  for (const fs::path& parent : {project.root, project.top}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(parent)) {
      std::error_code unreadable;
      if (entry.path().filename() == "node_modules" || fs::exists(entry.path() / "pyvenv.cfg", unreadable))
        folders.insert(entry.path());
    }
  }
  std::erase_if(folders, [&](const fs::path& path) { return !is_within(path, project.top); });
  return {folders.begin(), folders.end()};
}

/// What variables such as PYTHONPATH list that lies in the work tree and is wholly ignored by git.
std::vector<fs::path> ignored_search_folders(const Project& project) {
  std::vector<fs::path> folders;
  for (const auto& [name, value] : whole_environment()) {
    if (!name.ends_with("PATH")) continue;
    for (const fs::path folder : split(value, ':')) {
      std::error_code unreadable;
      if (is_within(folder, project.top) && fs::exists(folder, unreadable) &&
          git_output(project, {"ls-files", "--cached", "--others", "--exclude-standard", "--", folder}) == "")
        folders.push_back(folder);
    }
  }
  return folders;
}

}  // namespace

CheckoutShell::CheckoutShell(const Project& user, const Checkout& checkout, Tools tools)
    : user_(user),
      checkout_(checkout.project()),
      redirected_(whole_environment()),
      environment_(run_environment(new_run_token())),
      folder_("shell", checkout.spare_dir()),
      supervisor_(Supervisor::Kind::Guardian, folder_.path()) {
  redirect(user.top, checkout_.top);
  if (tools == Tools::Apart) return;
  tool_folders_ = tool_folders(user);
  search_folders_ = ignored_search_folders(user);
}

Relocation CheckoutShell::keeping(Relocation relocation, const std::vector<fs::path>& folders) const {
  for (const fs::path& folder : folders) {
    std::error_code unreadable;
    if (!fs::exists(checkout_.top / folder.lexically_relative(user_.top), unreadable))
      relocation.add(folder, folder);
  }
  return relocation;
}

Job CheckoutShell::job(const std::string& line, Milliseconds limit) const {
  const Relocation paths = relocation();
  Job job{paths.apply(line), checkout_.root, environment_, limit};
  job.environment.merge(paths.changed_variables());
  // Only for searching: a line or another variable may mean to write there.
  const Relocation searches = keeping(paths, search_folders_);
  for (auto& [name, value] : job.environment) {
    if (name.ends_with("PATH")) value = searches.apply(environment_variable(name));
  }
  return job;
}

}  // namespace reproof
