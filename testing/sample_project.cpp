#include "testing/sample_project.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <csignal>
#include <set>
#include <thread>

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/process_tree.hpp"
#include "support/text.hpp"
#include "testing/installed.hpp"
#include "testing/locations.hpp"

namespace reproof::testing {
namespace {

using Json = nlohmann::json;

Json with_keys(Json object, const Keys& keys) {
  for (const auto& [key, value] : keys) object[key] = Json::parse(value);
  return object;
}

}  // namespace

const std::string rules_sh = R"(admit() {
  [ "$1" -gt 10 ] && return 1
  [ "$1" -eq 0 ] && return 1
  return 0
}
unused=1
)";

const std::string suite_sh = R"(. ./rules.sh
failed=0
report() { if [ "$1" = 0 ]; then echo "  ok   $2"; else echo "  FAIL $2"; failed=1; fi; }
admit 3; report $? small
! admit 11; report $? limit
! admit 0; report $? "limit zero"
echo done
exit $failed
)";

const SampleCell breaks_limit{"-gt 10", "-gt 999"};
const SampleCell harmless_edit{"unused=1", "unused=22"};
const SampleCell breaks_a{"n > 10", "n > 999", "limit", "a.c"};
const SampleCell harmless_b{"return 1", "return 22", "limit", "b.c"};

SampleCell injecting(const std::string& script) { return {"unused=1", script}; }

Files make_sources() {
  return {{"a.c", "int admit(int n) { if (n > 10) return 0; return 1; }\n"},
          {"b.c", "int b(void) { return 1; }\n"},
          {"t.c", R"(#include <stdio.h>
int admit(int), b(void);
int main(void) {
  printf("b is %d\n%s limit\n", b(), admit(11) ? "  FAIL" : "  ok  ");
  return admit(11);
}
)"},
          {"Makefile",
           "O ?= out\n$(O)/t: $(O)/a.o $(O)/b.o $(O)/t.o\n\tcc $^ -o $@\n"
           "$(O)/%.o: %.c\n\t@mkdir -p $(O)\n\tcc -c $< -o $@\n"},
          {".gitignore", "out\n"}};
}

std::string json_string(const std::string& text) { return Json(text).dump(); }

SampleCell SampleCell::with(const std::string& key, const std::string& text) const {
  SampleCell copy = *this;
  copy.more[key] = json_string(text);
  return copy;
}

std::string Outcome::at(const std::string& pointer) const {
  if (report.empty()) throw Error("no report (" + status.describe() + "): " + text);
  const Json value = Json::parse(report).at(Json::json_pointer(pointer));
  return value.is_string() ? value.get<std::string>() : value.dump();
}

Words Outcome::grades() const {
  Words grades;
  for (const Json& cell : Json::parse(at("/cells"))) {
    const Json& reason = cell.at("reason");
    grades.push_back(cell.at("verdict").get<std::string>() +
                     (reason.is_null() ? "" : " " + reason.get<std::string>()));
  }
  return grades;
}

SampleProject::SampleProject(const Files& files, const std::string& folder)
    : program_(bin_dir() / "reproof"),
      root(base_.path() / folder),
      outside(base_.path() / "outside"),
      temporary(base_.path() / "tmp") {
  fs::create_directory(outside);
  fs::create_directory(temporary);
  write("rules.sh", rules_sh);
  write("suite.sh", suite_sh);
  for (const auto& [file, bytes] : files) write(file, bytes);
  if (sh("git init -q --template=") != 0) throw Error("git init failed");
}

void SampleProject::fixture(const std::vector<SampleCell>& cells, const Keys& top) const {
  Json json = with_keys(
      {{"command", "sh suite.sh"}, {"progressPattern", "^  ok "}, {"mutations", Json::array()}}, top);
  for (const SampleCell& cell : cells) {
    json["mutations"].push_back(with_keys(
        {{"file", cell.file}, {"find", cell.find}, {"replace", cell.replace}, {"expectRed", cell.expect_red}},
        cell.more));
  }
  write("a.mutations.json", json.dump(1));
}

void SampleProject::commit() const {
  if (sh("git add -A && git -c user.name=test -c user.email=test@example.test -c commit.gpgsign=false commit "
         "-qm step") != 0) {
    throw Error("git commit failed");
  }
}

int SampleProject::sh(const std::string& line) const {
  Command script = command({});
  script.argv = shell(line).argv;
  return Outcome{capture(script).status}.code();
}

Command SampleProject::command(const Words& arguments) const {
  Command result{wrapper, root, {{"OUTSIDE", outside}, {"TMPDIR", temporary}}};
  result.argv.push_back(program_);
  result.argv.insert(result.argv.end(), arguments.begin(), arguments.end());
  return result;
}

Outcome SampleProject::outcome(ExitStatus status, std::string text) const {
  return {status, std::move(text), try_read_file(report_file()).value_or("")};
}

Outcome SampleProject::reproof(const Words& arguments) const {
  fs::remove(report_file());
  const Captured result = capture(command(arguments), std::chrono::minutes(5));
  return outcome(result.status, result.output + result.errors);
}

Outcome SampleProject::run(Words flags) const {
  flags.insert(flags.begin(), {"run", "--json", report_file()});
  return reproof(flags);
}

void SampleProject::use_ordinary_user() {
  if (::geteuid() != 0) return;
  // The build folder, and libraries that are not the system's, may lie where only root can go.
  fs::copy_file(program_, outside / "reproof");
  const std::string copy =
      R"sh( | awk '$3 ~ "^/" && $3 !~ "^/(usr|lib)" { print $3 }' | xargs -r cp -t $OUTSIDE/lib)sh";
  if (sh("mkdir $OUTSIDE/lib && ldd " + shell_quote(program_.string()) + copy) != 0)
    throw Error("cannot copy the program's libraries");
  program_ = outside / "reproof";
  if (sh("chown -R 65534:65534 " + shell_quote(base_.path().string())) != 0) throw Error("chown failed");
  wrapper = {"setpriv",
             "--reuid=65534",
             "--regid=65534",
             "--clear-groups",
             "env",
             "HOME=" + outside.string(),
             "LD_LIBRARY_PATH=" + (outside / "lib").string(),
             "PATH=/usr/local/bin:/usr/bin:/bin"};
}

void SampleProject::use_own_namespaces(const std::string& setup) {
  wrapper = {"unshare", "--user", "--map-root-user", "--mount", "sh", "-c", setup + " && exec \"$@\"", "sh"};
}

void SampleProject::refuse_namespaces() {
  use_own_namespaces(
      "echo 0 > /proc/sys/user/max_user_namespaces && set -- setpriv --bounding-set=-all --inh-caps=-all "
      "\"$@\"");
}

bool SampleProject::has_live_process() const {
  const Descriptor lock(::open((outside / "alive").c_str(), O_RDONLY | O_CLOEXEC));
  return lock && ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0;
}

bool overlays_work() {
  static const bool works = [] {
    SampleProject project;
    project.use_ordinary_user();
    const std::string report = project.reproof({"doctor"}).text;
    return contains(report, "isolation  overlay") || skip("overlays do not work here:\n" + report);
  }();
  return works;
}

Words isolation_modes() {
  return overlays_work() ? Words{"overlay", "copy", "in-place"} : Words{"copy", "in-place"};
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

void kill_everything_under(pid_t pid) {
  std::set<pid_t> frozen;
  if (pid != ::getpid() && ::kill(pid, SIGSTOP) == 0) frozen.insert(pid);
  // A stop takes a moment to land, so one quiet round proves nothing.
  for (int quiet_rounds = 0; quiet_rounds < 3; ++quiet_rounds) {
    for (const pid_t below : descendants_of(pid)) {
      if (frozen.insert(below).second && ::kill(below, SIGSTOP) == 0) quiet_rounds = 0;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  for (const pid_t each : frozen) ::kill(each, SIGKILL);
}

}  // namespace reproof::testing
