#include <fmt/format.h>

#include "cli/reference.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

/// Text that groff prints as it is, so that a flag or a quote can be pasted into a shell.
std::string roff(std::string_view text) {
  std::string result(text.starts_with('.') ? "\\&" : "");
  constexpr std::string_view special = "\\-'`^~\"";
  constexpr std::string_view escapes[] = {"\\e", "\\-", "\\(aq", "\\(ga", "\\(ha", "\\(ti", "\\(dq"};
  for (const char c : text) {
    const size_t index = special.find(c);
    result += index == std::string_view::npos ? std::string_view(&c, 1) : escapes[index];
  }
  return result;
}

std::string value_of(const Option& option) {
  return "\\fI" + roff(option.value) + "\\fR" + (is_positional(option) && option.repeatable ? "..." : "");
}

std::string section(const Subcommand& command) {
  std::string usage;
  std::string entries;
  bool has_flags = false;
  for (const Option& option : command.options) {
    std::string term = value_of(option);
    if (is_positional(option)) {
      usage += " " + term;
    } else {
      has_flags = true;
      term = fmt::format("\\fB{}\\fR{}{}", roff(replace_all(option.names, ",", ", ")),
                         option.value.empty() ? "" : " ", option.value.empty() ? "" : term);
    }
    entries += fmt::format(".TP\n{}\n{}{}\n", term, roff(option.help),
                           option.repeatable && !is_positional(option) ? " (may be repeated)" : "");
  }
  return fmt::format(".SS {0}\n\\fBreproof {0}\\fR{1}{2}\n.PP\n{3}.\n{4}", roff(command.name),
                     has_flags ? " [\\fIOPTION\\fR...]" : "", usage, roff(command.summary), entries);
}

std::string exit_statuses() {
  constexpr std::pair<ExitCode, std::string_view> meanings[] = {
      {ExitCode::Ok, "Every cell got its expected verdict."},
      {ExitCode::Finding, "A finding."},
      {ExitCode::BadInput, "Bad usage, fixture or input."},
      {ExitCode::TreeUnsafe, "The tree is locked, or cannot be recovered safely."},
      {ExitCode::RedBaseline, "The baseline is red."},
      {ExitCode::Deadline, "The deadline cut the run."}};
  std::string text;
  for (const auto& [code, meaning] : meanings)
    text += fmt::format(".TP\n.B {}\n{}\n", static_cast<int>(code), meaning);
  return text;
}

}  // namespace

std::string man_page(const std::vector<Subcommand>& commands, const std::string& version) {
  std::string sections;
  for (const Subcommand& command : commands) sections += section(command);
  return fmt::format(R"man(.\" -*- coding: UTF-8 -*-
.TH REPROOF 1 "" "reproof {}" "User Commands"
.nh
.ad l
.SH NAME
reproof \- prove that a test notices a broken guard
.SH SYNOPSIS
\fBreproof\fR \fICOMMAND\fR [\fIOPTION\fR...] [\fIARGUMENT\fR...]
.br
\fBreproof\fR [\fICOMMAND\fR] \fB\-\-help\fR
.br
\fBreproof \-\-version\fR
.SH DESCRIPTION
{}
A fixture is a JSON file that names a suite and lists cells.
A cell is one edit, with the check that must go red for it.
.SH COMMANDS
{}.SH EXIT STATUS
{}.SH FILES
.TP
\fI*.mutations.json\fR, \fImutations/*.json\fR
The fixtures that a command takes when none is named.
.TP
\fI.reproof/\fR
Logs and reports. It ignores itself in git.
.SH SEE ALSO
The full manual is installed in \fIshare/doc/reproof\fR.
)man",
                     version, roff(purpose), sections, exit_statuses());
}

}  // namespace reproof::cli
