#include "cli/confinement_options.hpp"

#include <charconv>
#include <map>

#include "cli/grading.hpp"
#include "support/ascii.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

std::uint64_t megabytes_of(const std::string& text) {
  static const std::map<std::string, double> units{{"", 1},     {"m", 1},     {"mb", 1},    {"mib", 1},
                                                   {"g", 1024}, {"gb", 1024}, {"gib", 1024}};
  constexpr double most = 1 << 30;
  double amount = 0;
  const char* end = text.data() + text.size();
  const auto [stop, fault] = std::from_chars(text.data(), end, amount, std::chars_format::fixed);
  const auto unit = units.find(lower_case(std::string(trim({stop, end}))));
  const double total = fault == std::errc() && unit != units.end() ? amount * unit->second : 0;
  if (total >= 1 && total <= most) return static_cast<std::uint64_t>(total);
  throw Error("--memory takes a size such as 500 (megabytes), 500M or 2G, not \"" + text + "\"");
}

fs::path writable_folder(const std::string& name) {
  std::error_code absent;
  if (!fs::is_directory(name, absent))
    throw Error("--writable: " + name + " is not a folder; create it first");
  const fs::path folder = fs::canonical(name);
  if (folder == "/") throw Error("--writable / leaves nothing closed; say --unconfined");
  return folder;
}

}  // namespace

std::vector<Option> with_confinement_options(std::vector<Option> own) {
  own.insert(own.end(),
             {{"--writable", "DIR", "Let mutants really write in this folder, one at a time", true},
              {"--network",
               "NAME",
               "host lets mutants reach the host's servers (default: private)",
               false,
               {"private", "host"}},
              {"--memory", "SIZE",
               "For a mutant's run, as 500M or 2G (default: 8 times the baseline's, 1G or more)"},
              {"--unconfined", "", "Let mutants write anywhere, with no limit on memory or files"}});
  return own;
}

Confinement confinement_of(const Arguments& arguments) {
  const std::string network = arguments.text("--network").value_or("private");
  if (network != "private" && network != "host")
    throw Error("--network takes private or host, not \"" + network + "\"");
  Confinement confinement{.is_on = !arguments.has("--unconfined"), .host_network = network == "host"};
  for (const std::string& name : arguments.all("--writable"))
    confinement.writable.push_back(writable_folder(name));
  if (!confinement.is_on) confinement.writable.clear();
  if (const auto size = arguments.text("--memory")) confinement.memory_mb = megabytes_of(*size);
  return confinement;
}

std::string confinement_as_given(const Arguments& arguments) {
  std::string words =
      as_given(arguments, {"--network", "--memory"}) + flag_as_given(arguments, "--unconfined");
  for (const std::string& name : arguments.all("--writable")) words += " --writable " + shell_quote(name);
  return words;
}

}  // namespace reproof::cli
