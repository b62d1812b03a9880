#include <cstdio>

#include "cli/commands.hpp"
#include "cli/project_options.hpp"
#include "reports/terminal.hpp"
#include "runner/workspace/recovery.hpp"

namespace reproof::cli {

ExitCode recover_project(const std::string& folder, bool discard) {
  const Project project = open_project(folder);
  const Notify print = [](const std::string& line) { std::puts(harmless(line).c_str()); };
  catch_stop_signals();
  TreeLock lock(project, print);
  const bool recovered =
      recover_dead_run(project, lock, print, discard ? OnTrouble::Discard : OnTrouble::Refuse);
  print(recovered ? "recovered" : "nothing to recover");
  return ExitCode::Ok;
}

Subcommand recover_command() {
  return {
      "recover",
      "Undo an in-place run that was killed",
      {
          cwd_option(),
          {"--discard", "", "Restore what is safe to restore, then drop the journal even if trouble remains"},
      },
      [](const Arguments& arguments) {
        return recover_project(arguments.text("--cwd").value_or("."), arguments.has("--discard"));
      }};
}

}  // namespace reproof::cli
