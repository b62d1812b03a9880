#include "runner/workspace/host_trials.hpp"

#include "project/toolchains/caches.hpp"
#include "runner/supervisor/system_calls.hpp"
#include "runner/workspace/confinement.hpp"
#include "runner/workspace/run_token.hpp"
#include "runner/workspace/trial_layers.hpp"

namespace reproof {

HostTrials::HostTrials(Project project, const Plan& plan, fs::path scratch)
    : project_(std::move(project)),
      confinement_(plan.confinement),
      scratch_(std::move(scratch)),
      caches_(make_shared_dir(scratch_ / "caches")),
      claims_(make_shared_dir(scratch_ / "claims")),
      run_token_(new_run_token()),
      host_ports_(ports_in_use()),
      outside_disks_{scratch_},
      is_watching_(can_hold_calls()) {
  if (const std::string why = why_no_landlock(); confinement_.is_on && !why.empty()) {
    throw Error("generated mutants cannot be confined without overlays, since " + why +
                "; on a machine that can be thrown away, run them with --unconfined");
  }
  prepare_private_caches(caches_);
}

HostResult HostTrials::run(Supervisor& supervisor, HostTree tree, const TrialSetup& setup,
                           const TrialBody& body) {
  const TrialLayers folders(scratch_, {}, TrialLayers::Writes::ToOwn);
  const fs::path own = folders.wire_dir.parent_path();
  TrialEnvironment environment{supervisor,
                               tree.root,
                               tree.relocation.changed_variables(),
                               folders.wire_dir,
                               switch_table_path(project_),
                               tree.relocation};
  for (const Environment& more :
       {run_environment(run_token_), private_cache_variables(caches_), {{"TMPDIR", folders.temporary_dir}}}) {
    for (const auto& [name, value] : more) environment.variables[name] = value;
  }

  JobRules& rules = tree.rules;
  const bool refuses_services = confinement_.is_on && !setup.host_network;
  rules.disks = tree.own_folders;
  rules.disks.insert(rules.disks.end(), outside_disks_.begin(), outside_disks_.end());
  if (is_watching_) {
    rules.files = std::max(rules.files, JobRules::Files::Changes);
    rules.services = refuses_services ? JobRules::Services::Refused : JobRules::Services::Claimed;
    rules.host_ports = host_ports_;
    rules.claims = claims_;
    rules.temporary_dir = folders.temporary_dir;
  }
  if (confinement_.is_on || tree.root != project_.root) {
    rules.redirected = std::exchange(environment.switch_table, own / "switch");
    rules.redirected_to = environment.switch_table;
  }
  if (confinement_.is_on) {
    // So that a refusal does not kill a mutant that only takes another path. The baseline must meet the same.
    rules.diverts_new_files = !setup.is_observed() && !baseline_was_refused_;
    rules.writable = tree.own_folders;
    rules.writable.insert(rules.writable.end(), {own, caches_});
    rules.writable.insert(rules.writable.end(), confinement_.writable.begin(), confinement_.writable.end());
  }

  environment.written = folders.written_folders();
  for (const fs::path& folder : tree.own_folders) environment.written.push_back({folder, folder});

  supervisor.change_rules(rules);
  HostResult result{body(environment), supervisor.change_rules({})};
  result.seen.is_complete = result.seen.is_complete && is_watching_;
  if (confinement_.is_on) result.refusal = describe_refusals(result.seen, rules.writable, refuses_services);
  if (setup.is_baseline)
    baseline_was_refused_ = !describe_refusals(result.seen, rules.writable, false).empty();
  if (setup.is_observed() && !confinement_.closes_outside())
    add_written_disks(result.seen, tree.own_folders, outside_disks_);
  return result;
}

Turns::Turn Turns::take(bool alone) {
  const std::scoped_lock in_queue(queue_);
  if (alone || are_serial_) return {.alone = std::unique_lock(running_)};
  return {.beside_others = std::shared_lock(running_)};
}

void Turns::end_parallel_runs(const std::string& why) {
  if (!are_serial_.exchange(true)) notify_("running one cell at a time: " + why);
}

}  // namespace reproof
