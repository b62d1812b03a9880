// The completion scripts and the man page that the build made, in the real shells and formatter.

#include <algorithm>

#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/keyboard.hpp"
#include "testing/locations.hpp"
#include "testing/sample_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

const fs::path share = bin_dir().parent_path() / "share";

/// What is typed before a Tab, and the word that it becomes.
const std::vector<std::pair<std::string, std::string>> completions = {
    {"doc", "doctor"},
    {"run --isol", "--isolation"},
    {"run --isolation ov", "overlay"},
    {"run --isolation=ov", "--isolation=overlay"},
    {"run --no-probe rul", "rules.sh"},
    {"run --cwd su", "sub"},
    {"add --fixture sui", "suite.sh"},
    {"add --neg", "--negate"},
    {"init --kind pyt", "pytest"},
    {"scan --since top", "topic"},
    {"completion z", "zsh"}};

void prepare(const SampleProject& project) {
  project.write("sub/file", "");
  project.commit();
  REQUIRE(project.sh("git branch topic") == 0);
}

Command in_project(const SampleProject& project, const Words& argv) {
  return {argv, project.root, {{"HOME", project.outside}, {"TERM", "vt100"}, {"LC_ALL", "C.UTF-8"}}};
}

void press_tab_in(const Words& shell_line, const std::string& loading) {
  const SampleProject project;
  prepare(project);
  Keyboard keyboard(in_project(project, shell_line));
  keyboard.type(loading + R"(; reproof() { printf '%s:%s;' got "${@: -1}"; }; PS1=rea'dy> ')" + "\n");
  for (const auto& [typed, word] : completions) {
    keyboard.await("ready> ");
    keyboard.type("reproof " + typed + "\t\n");
    keyboard.await("got:");
    CHECK(replace_all(keyboard.await(";"), "/", "") == word + ";");
  }
}

/// The first word of each indented line of a help text that has one like this.
Words listed(std::string_view help, bool flags) {
  Words words;
  // Newer releases of CLI11 write their headings in capitals.
  const size_t commands = std::min(help.find("Subcommands:"), help.find("SUBCOMMANDS:"));
  for (const std::string_view line : split_lines(flags ? help : help.substr(commands))) {
    if (flags && trim(line).starts_with('-') && contains(line, "--") && line.find_first_not_of(' ') < 16) {
      const std::string_view rest = line.substr(line.find("--"));
      words.emplace_back(rest.substr(0, rest.find(' ')));
    } else if (!flags && line.find_first_not_of(' ') == 2) {
      words.emplace_back(split(trim(line), ' ').front());
    }
  }
  return words;
}

}  // namespace

TEST_CASE("bash completes") {
  press_tab_in({"bash", "--norc"}, "source " + shell_quote((share / "reproof").string()));
}

TEST_CASE("zsh completes, from fpath and when sourced") {
  const std::string folder = shell_quote(share.string());
  const std::string start = "autoload -U compinit; compinit -u";
  press_tab_in({"zsh", "-f"},
               GENERATE_COPY("fpath+=(" + folder + "); " + start, start + "; . " + folder + "/_reproof"));
}

TEST_CASE("fish completes") {
  const SampleProject project;
  prepare(project);
  for (const auto& [typed, word] : completions) {
    const Captured offered =
        capture(in_project(project, {"fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]",
                                     share / "reproof.fish", "reproof " + typed}));
    CHECK(offered.errors.empty());
    CHECK(offered.output.substr(0, offered.output.find_first_of("/\t\n")) == word);
  }
}

TEST_CASE("every command and flag of the help is in the man page and in each script") {
  const SampleProject project;
  const Captured warnings = capture({{"groff", "-k", "-man", "-ww", "-z", "-Tutf8", share / "reproof.1"}});
  CHECK(warnings.status.success());
  CHECK(warnings.errors.empty());
  const std::string page =
      capture(in_project(project, {"groff", "-k", "-man", "-Tutf8", "-P-cbou", share / "reproof.1"})).output;
  const Words commands = listed(project.reproof({"--help"}).text, false);
  REQUIRE(std::ranges::count(commands, "add") == 1);
  size_t flags = 0;
  for (const std::string& command : commands) {
    const size_t start = page.find("\n   " + command + "\n");
    REQUIRE(start != std::string::npos);
    for (const std::string& flag : listed(project.reproof({command, "--help"}).text, true)) {
      ++flags;
      INFO(command << " " << flag);
      CHECK(contains(flag == "--help" ? page : page.substr(start), flag));
      CHECK(contains(read_file(share / "reproof"), flag));
      CHECK(contains(read_file(share / "_reproof"), flag));
      CHECK(contains(read_file(share / "reproof.fish"), "-l " + flag.substr(2)));
    }
  }
  CHECK(flags > 50);
}

TEST_CASE("an unknown shell is refused") {
  const Outcome outcome = SampleProject().reproof({"completion", "csh"});
  CHECK(outcome.code() == 2);
  CHECK_THAT(outcome.text, Has("bash, zsh or fish, not \"csh\""));
}

TEST_CASE("they are installed where man and the shells look") {
  const TempDir prefix;
  const Captured install = capture({{"cmake", "-DCMAKE_INSTALL_PREFIX=" + prefix.path().string(), "-P",
                                     bin_dir().parent_path() / "cli/cmake_install.cmake"}});
  REQUIRE(install.status.success());
  for (const fs::path file : {"bash-completion/completions/reproof", "zsh/site-functions/_reproof",
                              "fish/vendor_completions.d/reproof.fish"})
    CHECK(read_file(prefix.path() / "share" / file) == read_file(share / file.filename()));
  CHECK_THAT(capture({{"man", "-M", prefix.path() / "share/man", "reproof"}}).output, Has("EXIT STATUS"));
}
