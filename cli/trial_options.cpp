#include "cli/trial_options.hpp"

#include "cli/grading.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

bool applies(const Option& option) {
  return contains(" --cwd --isolation --timeout --repeat ", " " + option.names + " ");
}

}  // namespace

std::vector<Option> with_trial_options(std::vector<Option> own) {
  for (const Option& option : with_grading_options({})) {
    if (applies(option)) own.push_back(option);
  }
  return own;
}

RunOptions trial_options(const Arguments& arguments) {
  std::map<std::string, std::vector<std::string>> given;
  for (const Option& option : with_grading_options({})) {
    const std::string name(split(option.names, ',').back());
    given[name] = applies(option) ? arguments.all(name) : std::vector<std::string>();
  }
  return run_options(Arguments(std::move(given)));
}

}  // namespace reproof::cli
