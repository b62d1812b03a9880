#include "runner/resume/results_file.hpp"

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

constexpr std::string_view version_line = "reproof results 1\n";
constexpr std::size_t checksum_length = 16;

std::string checksum_of(std::string_view text) { return sha256(text).substr(0, checksum_length); }

std::string to_line(const FieldWriter& record) {
  const std::string text = replace_all(replace_all(record.bytes(), "%", "%25"), "\n", "%0A");
  return checksum_of(text) + text + "\n";
}

FieldReader from_line(std::string_view line) {
  if (line.size() < checksum_length || !line.starts_with(checksum_of(line.substr(checksum_length))))
    throw Error("the file of saved results is damaged");
  return FieldReader(percent_decoded(line.substr(checksum_length)));
}

void write_list(FieldWriter& out, const std::vector<std::string>& items) {
  out.count(items.size());
  for (const std::string& item : items) out.text(item);
}

std::vector<std::string> read_list(FieldReader& in) {
  std::vector<std::string> items;
  for (auto left = in.number(); left > 0; --left) items.push_back(in.text());
  return items;
}

void write_map(FieldWriter& out, const std::map<std::string, std::string>& values) {
  out.count(values.size());
  for (const auto& [name, value] : values) out.text(name).text(value);
}

std::map<std::string, std::string> read_map(FieldReader& in) {
  std::map<std::string, std::string> values;
  for (auto left = in.number(); left > 0; --left) {
    std::string name = in.text();
    values.emplace_hint(values.end(), std::move(name), in.text());
  }
  return values;
}

/// Calls `visit` with each member. The bindings stop the build when a new member is not yet saved.
/// The messages follow all of a cell's trials.
void each_member(auto& trial, const auto& visit) {
  auto& [build, suite, checks, looped, missed, failed_before_stop] = trial;
  auto& [named, infra_failure, marks, completed, red_checks, skipped_checks, first_red_name, message] =
      checks;
  [&](auto&... members) { (visit(members), ...); }(build, suite, looped, missed, failed_before_stop, named,
                                                   infra_failure, marks, completed, red_checks,
                                                   skipped_checks, first_red_name);
}

struct MemberWriter {
  FieldWriter& out;
  void operator()(const JobEnding& ending) const { write_ending(out, ending); }
  void operator()(const std::string& text) const { out.text(text); }
  void operator()(const std::vector<std::string>& items) const { write_list(out, items); }
  void operator()(const auto& scalar) const { out.number(static_cast<std::int64_t>(scalar)); }
};

struct MemberReader {
  FieldReader& in;
  void operator()(JobEnding& ending) const { ending = read_ending(in); }
  void operator()(std::string& text) const { text = in.text(); }
  void operator()(std::vector<std::string>& items) const { items = read_list(in); }
  template <class Scalar>
  void operator()(Scalar& scalar) const {
    scalar = static_cast<Scalar>(in.number());
  }
};

SavedCell read_cell(FieldReader& in) {
  SavedCell cell{.baseline = in.text(),
                 .duration = Milliseconds(in.number()),
                 .log = in.text(),
                 .is_settled = in.number() != 0};
  for (auto left = in.number(); left > 0; --left) each_member(cell.trials.emplace_back(), MemberReader{in});
  for (Trial& trial : cell.trials) trial.checks.message = in.at_end() ? "" : in.text();
  return cell;
}

void apply_record(FieldReader in, SavedRun& run) {
  const std::string kind = in.text();
  if (kind == "run") {
    run.settings = read_map(in);
    run.files = read_map(in);
  } else if (kind == "cell") {
    const std::string id = in.text();
    run.cells[id] = read_cell(in);
  } else if (kind == "standing") {
    const bool is_settled = in.number() != 0;
    for (const std::string& id : read_list(in)) {
      if (const auto cell = run.cells.find(id); cell != run.cells.end()) cell->second.is_settled = is_settled;
    }
  } else if (kind == "written") {
    run.written = read_list(in);
  } else {
    throw Error("the file of saved results is damaged");
  }
}

}  // namespace

std::string render_saved_run(const SavedRun& run) {
  FieldWriter out;
  write_map(out.text("run"), run.settings);
  write_map(out, run.files);
  std::string text = std::string(version_line) + to_line(out) + written_line(run.written);
  for (const auto& [id, cell] : run.cells) text += cell_line(id, cell);
  return text;
}

std::string cell_line(const std::string& id, const SavedCell& cell) {
  FieldWriter out;
  out.text("cell").text(id).text(cell.baseline).number(cell.duration.count()).text(cell.log);
  out.number(cell.is_settled ? 1 : 0).count(cell.trials.size());
  for (const Trial& trial : cell.trials) each_member(trial, MemberWriter{out});
  for (const Trial& trial : cell.trials) out.text(trial.checks.message);
  return to_line(out);
}

std::string standing_line(const std::vector<std::string>& ids, bool is_settled) {
  FieldWriter out;
  write_list(out.text("standing").number(is_settled ? 1 : 0), ids);
  return to_line(out);
}

std::string written_line(const std::vector<std::string>& written) {
  FieldWriter out;
  write_list(out.text("written"), written);
  return to_line(out);
}

SavedRun parse_saved_run(std::string_view text) {
  if (!text.starts_with(version_line)) throw Error("the file of saved results is of another version");
  std::vector<std::string_view> lines = split(text.substr(version_line.size()), '\n');
  // What follows the last line end is nothing, or a line that was being written.
  lines.pop_back();
  SavedRun run;
  for (const std::string_view line : lines) apply_record(from_line(line), run);
  if (run.settings.empty()) throw Error("the file of saved results is damaged");
  return run;
}

}  // namespace reproof
