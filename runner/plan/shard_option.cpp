#include "runner/plan/shard_option.hpp"

#include <fmt/format.h>

#include <array>
#include <optional>

#include "support/error.hpp"
#include "support/number.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

std::size_t number_in(const Variables& variables, const std::string& name) {
  const std::string text = variables(name);
  if (const auto value = whole_number(text)) return *value;
  throw Error(text.empty() ? fmt::format("--shard auto: {} is not set", name)
                           : fmt::format("--shard auto: {} is \"{}\", not a whole number", name, text));
}

using StatedCount = std::optional<std::size_t>;

Shard from_gitlab(const Variables& variables, StatedCount /*count*/) {
  const std::size_t node = number_in(variables, "CI_NODE_INDEX");
  if (node == 0) throw Error("--shard auto: CI_NODE_INDEX is 0, but GitLab counts from 1; give --shard I/N");
  return {node - 1, number_in(variables, "CI_NODE_TOTAL")};
}

Shard from_kubernetes(const Variables& variables, StatedCount count) {
  if (!count) {
    throw Error(
        "--shard auto: Kubernetes tells a pod its index but not how many there are; write --shard auto/N, "
        "where N is the Job's `completions`");
  }
  return {number_in(variables, "JOB_COMPLETION_INDEX"), *count};
}

Shard from_slurm(const Variables& variables, StatedCount stated) {
  const std::size_t task = number_in(variables, "SLURM_ARRAY_TASK_ID");
  const std::size_t first = number_in(variables, "SLURM_ARRAY_TASK_MIN");
  const std::size_t last = number_in(variables, "SLURM_ARRAY_TASK_MAX");
  const std::size_t count = number_in(variables, "SLURM_ARRAY_TASK_COUNT");
  if (count == 1 && task == first && task == last) return {0, 1};
  // The step is worked out, since SLURM_ARRAY_TASK_STEP need not describe an array that was given as a list.
  const std::size_t step = count > 1 && last > first ? (last - first) / (count - 1) : 0;
  if (step == 0 || first + step * (count - 1) != last || task < first || task > last ||
      (task - first) % step != 0) {
    throw Error(fmt::format(
        "--shard auto: task {} has no place in an array of {} evenly spaced tasks from {} to {}; submit a "
        "range, as in --array=0-{}, or give --shard I/N",
        task, count, first, last, stated.value_or(std::max<std::size_t>(count, 1)) - 1));
  }
  return {(task - first) / step, count};
}

struct Scheduler {
  /// It is set only in a job that is one of several.
  const char* sign;
  Shard (*read)(const Variables&, StatedCount);
};

constexpr std::array schedulers{Scheduler{"CI_NODE_INDEX", from_gitlab},
                                Scheduler{"JOB_COMPLETION_INDEX", from_kubernetes},
                                Scheduler{"SLURM_ARRAY_TASK_ID", from_slurm}};

Shard from_scheduler(const Variables& variables, StatedCount count) {
  const Scheduler* found = nullptr;
  for (const Scheduler& scheduler : schedulers) {
    if (variables(scheduler.sign).empty()) continue;
    if (found != nullptr) {
      throw Error(fmt::format("--shard auto: both {} and {} are set; unset one, or give --shard I/N",
                              found->sign, scheduler.sign));
    }
    found = &scheduler;
  }
  if (found == nullptr) {
    throw Error(
        "--shard auto: this is no job of GitLab's `parallel` (CI_NODE_INDEX), a Kubernetes Indexed Job "
        "(JOB_COMPLETION_INDEX) or a Slurm array (SLURM_ARRAY_TASK_ID); give --shard I/N");
  }
  const Shard shard = found->read(variables, count);
  if (count && *count != shard.count) {
    throw Error(
        fmt::format("--shard auto/{}: the scheduler started {}", *count, counted(shard.count, "job")));
  }
  return shard;
}

Shard read_shard(const std::string& text, const Variables& variables) {
  if (text == "auto") return from_scheduler(variables, std::nullopt);
  const auto parts = split(text, '/');
  const auto count = parts.size() == 2 ? whole_number(parts[1]) : std::nullopt;
  if (count && *count > 0 && parts[0] == "auto") return from_scheduler(variables, count);
  if (const auto index = count ? whole_number(parts[0]) : std::nullopt) return {*index, *count};
  throw Error("--shard takes I/N, as in 0/4, or auto or auto/N, not \"" + text + "\"");
}

}  // namespace

Shard parse_shard(const std::string& text, const Variables& variables) {
  const Shard shard = read_shard(text, variables);
  if (shard.count == 0 || shard.count > most_shards)
    throw Error(fmt::format("--shard {}: there can be 1 to {} shards", text, most_shards));
  if (shard.index >= shard.count) {
    throw Error(fmt::format("--shard {}: there is no shard {} of {}; they count from 0 to {}", text,
                            shard.index, shard.count, shard.count - 1));
  }
  return shard;
}

}  // namespace reproof
