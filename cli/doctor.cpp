#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/project_options.hpp"
#include "mutator/languages/c/parser.hpp"
#include "project/git/status.hpp"
#include "reports/terminal.hpp"
#include "runner/supervisor/system_calls.hpp"
#include "runner/workspace/confinement.hpp"
#include "runner/workspace/journal.hpp"
#include "runner/workspace/overlay.hpp"
#include "runner/workspace/overlay_support.hpp"
#include "support/parallel.hpp"

namespace reproof::cli {
namespace {

/// Empty if overlays work.
std::string why_no_overlays(const Project& project, bool is_confined) {
  try {
    make_overlay_workspace(project, {.confinement = {.is_on = is_confined}}, 1);
    return "";
  } catch (const OverlayRefused& why) {
    return why.what();
  }
}

std::string isolation_of(const Project& project) {
  const std::string why = why_no_overlays(project, false);
  if (why.empty()) return "overlay";
  return (can_hold_calls() ? "copy, or in-place for a suite that names the real tree: "
                           : "in-place, one cell at a time: ") +
         why;
}

std::string confinement_state(const Project& project) {
  if (why_no_overlays(project, true).empty()) return "by namespaces";
  const std::string why = why_no_landlock();
  return why.empty() ? "by Landlock" : "no, so scan, init and add need --unconfined: " + why;
}

std::string libclang_state() {
  try {
    return scan::describe_libclang();
  } catch (const Error& why) {
    return std::string("none, so `scan` cannot work, though fixtures do: ") + why.what();
  }
}

ExitCode doctor(const Arguments& arguments) {
  const Project project = chosen_project(arguments);
  const auto row = [](std::string_view name, const std::string& value) {
    fmt::print("{:<11}{}\n", name, harmless(value));
  };
  row("project", project.root);
  row("revision", read_revision(project).commit.value_or("none"));
  row("isolation", isolation_of(project));
  row("confined", confinement_state(project));
  row("cores", std::to_string(usable_cores()));
  row("libclang", libclang_state());
  const fs::path journal = journal_place(project).file;
  row("journal",
      fs::exists(journal)
          ? journal.string() + ": an in-place run is under way or was killed; see `reproof recover`"
          : "none");
  return ExitCode::Ok;
}

}  // namespace

Subcommand doctor_command() {
  return {"doctor", "Say what this machine supports for this project", {cwd_option()}, doctor};
}

}  // namespace reproof::cli
