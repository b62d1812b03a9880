#include "runner/plan/settings.hpp"

#include <algorithm>

#include "support/field_codec.hpp"
#include "support/hash.hpp"

namespace reproof {
namespace {

/// A scan's default build ends with the number of jobs.
std::string_view without_jobs(std::string_view build) {
  const std::string_view stem = build.substr(0, build.find_last_not_of("0123456789") + 1);
  return stem.ends_with(" -j ") ? stem : build;
}

std::int64_t or_none(const std::optional<std::chrono::milliseconds>& limit) {
  return limit ? limit->count() : -1;
}

}  // namespace

Settings settings_of(const std::vector<const Fixture*>& fixtures, const RunOptions& options) {
  std::vector<const Fixture*> sorted = fixtures;
  std::ranges::sort(sorted, {}, &Fixture::path);
  FieldWriter commands;
  FieldWriter cells;
  FieldWriter rules;
  for (const Fixture* fixture : sorted) {
    rules.text(fixture->progress_pattern.value_or("")).count(fixture->min_ticks.value_or(0));
    rules.number(or_none(fixture->timeout)).number(or_none(fixture->build_timeout));
    rules.count(fixture->memory_mb.value_or(0)).number(static_cast<int>(fixture->network));
    rules.text(fixture->junit);
    if (fixture->explore) rules.text(fixture->explore->identity());
    commands.text(fixture->setup);
    for (const Mutation& cell : fixture->mutations) {
      commands.text(fixture->path.empty() ? without_jobs(cell.build) : cell.build);
      commands.text(cell.command).text(cell.after_restore);
      cells.text(cell.expect_red).text(cell.expect).text(cell.completion_marker);
      for (const Edit& edit : cell.edits)
        cells.text(edit.file).text(edit.find).text(edit.replace).number(edit.allow_multiple ? 1 : 0);
    }
  }
  const Confinement& confinement = options.plan.confinement;
  return {{"--memory", std::to_string(confinement.memory_mb)},
          {"--network", confinement.host_network ? "host" : ""},
          {"--unconfined", confinement.is_on ? "" : "given"},
          {"--writable", std::to_string(confinement.writable.size())},
          {"the commands", sha256(commands.bytes())},
          {"the cells", sha256(cells.bytes())},
          {"the limits or marks of a fixture", sha256(rules.bytes())},
          {"--timeout", std::to_string(or_none(options.plan.timeout))},
          {"--repeat", std::to_string(options.repeat)},
          {"--no-probe", options.probe ? "" : "given"},
          {"--strategy", options.activation == Activation::Switch ? "0" : "1"},
          {"--whole-suite", options.whole_suite ? "given" : ""},
          {"--suite-from", options.plan.suite_from.value_or("")}};
}

}  // namespace reproof
