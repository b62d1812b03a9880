#include "runner/supervisor/job_rules.hpp"

#include <algorithm>

namespace reproof {

void write_paths(FieldWriter& fields, const std::vector<fs::path>& paths) {
  fields.count(paths.size());
  for (const fs::path& path : paths) fields.text(path.native());
}

std::vector<fs::path> read_paths(FieldReader& fields) {
  std::vector<fs::path> paths;
  for (auto left = fields.number(); left > 0; --left) paths.emplace_back(fields.text());
  return paths;
}

void write_rules(FieldWriter& fields, const JobRules& rules) {
  write_paths(fields.number(static_cast<int>(rules.files)), rules.writable);
  write_paths(fields, rules.forbidden);
  write_paths(fields, rules.borrowed);
  write_paths(fields.text(rules.undo_log.native()).text(rules.undo_base.native()), rules.undone);
  fields.text(rules.redirected.native())
      .text(rules.redirected_to.native())
      .text(rules.temporary_dir.native());
  fields.number(rules.diverts_new_files ? 1 : 0);
  fields.number(static_cast<int>(rules.services)).number(rules.has_private_network ? 1 : 0);
  write_paths(fields.text(rules.claims.native()), rules.disks);
  fields.count(rules.host_ports.size());
  for (const int port : rules.host_ports) fields.number(port);
}

JobRules read_rules(FieldReader& fields) {
  JobRules rules{.files = static_cast<JobRules::Files>(fields.number()),
                 .writable = read_paths(fields),
                 .forbidden = read_paths(fields),
                 .borrowed = read_paths(fields),
                 .undo_log = fields.text(),
                 .undo_base = fields.text(),
                 .undone = read_paths(fields),
                 .redirected = fields.text(),
                 .redirected_to = fields.text(),
                 .temporary_dir = fields.text(),
                 .diverts_new_files = fields.number() != 0,
                 .services = static_cast<JobRules::Services>(fields.number()),
                 .has_private_network = fields.number() != 0,
                 .claims = fields.text(),
                 .disks = read_paths(fields)};
  for (auto left = fields.number(); left > 0; --left)
    rules.host_ports.insert(static_cast<int>(fields.number()));
  return rules;
}

void write_observations(FieldWriter& fields, const Observations& seen) {
  fields.number(seen.is_complete ? 1 : 0).text(seen.service).text(seen.forbidden_file.native());
  fields.text(seen.contested).text(seen.privileged_program.native()).count(seen.changes.size());
  for (const auto& [path, change] : seen.changes)
    fields.text(path.native())
        .number(change.existed ? 1 : 0)
        .number(change.was_only_appended_to ? 1 : 0)
        .number(change.kept_its_content ? 1 : 0);
}

Observations read_observations(FieldReader& fields) {
  Observations seen{.is_complete = fields.number() != 0,
                    .service = fields.text(),
                    .forbidden_file = fields.text(),
                    .contested = fields.text(),
                    .privileged_program = fields.text()};
  for (auto left = fields.number(); left > 0; --left) {
    const fs::path path = fields.text();
    seen.changes[path] = {fields.number() != 0, fields.number() != 0, fields.number() != 0};
  }
  return seen;
}

bool is_within_any(const fs::path& path, const std::vector<fs::path>& folders) {
  // Not `is_within`, which is too slow for every system call.
  const std::string& name = path.native();
  return std::ranges::any_of(folders, [&](const fs::path& folder) {
    const std::string& prefix = folder.native();
    return name.starts_with(prefix) &&
           (name.size() == prefix.size() || name[prefix.size()] == '/' || prefix == "/");
  });
}

}  // namespace reproof
