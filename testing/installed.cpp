#include "testing/installed.hpp"

#include <cstdlib>
#include <iostream>

#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace reproof::testing {
namespace {

bool skipped = false;

bool report_missing(const std::string& name) { return skip(name + " is not installed. Run scripts/setup"); }

}  // namespace

bool skip(const std::string& why) {
  if (environment_variable("REPROOF_REQUIRE_ALL") == "1") throw Error(why);
  std::cout << "not run: " << why << '\n';
  skipped = true;
  return false;
}

bool has_skipped() { return skipped; }

bool have(const std::vector<std::string>& programs) {
  for (const std::string& program : programs) {
    if (!find_program(program)) return report_missing(program);
  }
  return true;
}

bool have_go() {
  const std::filesystem::path folder = (node_modules() / "../../frameworks/bin").lexically_normal();
  if (!find_program("go"))
    ::setenv("PATH", (environment_variable("PATH") + ":" + folder.string()).c_str(), 1);
  return have({"go"});
}

bool have_npm_package(const std::string& name) {
  return have({"node"}) && (fs::exists(node_modules() / name) || report_missing(name));
}

fs::path node_modules() {
  const std::string data_home = environment_variable("XDG_DATA_HOME");
  return fs::path(data_home.empty() ? environment_variable("HOME") + "/.local/share" : data_home) /
         "reproof/node/node_modules";
}

}  // namespace reproof::testing
