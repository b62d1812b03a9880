#include "mutator/fixture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "mutator/fields.hpp"
#include "mutator/limits.hpp"
#include "mutator/regular_file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// "./src//a.c" is "src/a.c", as git names it.
std::string tidy_path(const std::string& path) { return fs::path(path).lexically_normal().string(); }

/// One name however the file was reached, since ids are made from it.
std::string fixture_name(const fs::path& root, const fs::path& file) {
  const fs::path written = (root / file).lexically_normal();
  std::error_code missing;
  const fs::path real = fs::canonical((root / file).parent_path(), missing) / file.filename();
  if (!missing && is_within(real, root)) return real.lexically_relative(root).string();
  return (is_within(written, root) ? written.lexically_relative(root) : written).string();
}

std::string default_name(const Edit& edit) {
  const std::string_view anchor = trim(edit.find);
  const std::string shown = shortened(trim(anchor.substr(0, anchor.find('\n'))), 60);
  if (edit.file.empty()) return shown.empty() ? "unnamed cell" : shown;
  return shown.empty() ? edit.file : edit.file + ": " + shown;
}

std::string content_digest(const std::string& fixture_path, const Mutation& cell) {
  std::vector<std::string_view> fields = {fixture_path, cell.name, cell.expect_red, cell.command, cell.build};
  for (const Edit& edit : cell.edits) {
    fields.insert(fields.end(), {edit.file, edit.find, edit.replace, edit.allow_multiple ? "all" : "one"});
  }
  constexpr size_t digits = 12;
  return sha256_of_fields(fields).substr(0, digits);
}

void identify_cells(Fixture& fixture) {
  std::map<std::string, size_t> seen;
  for (Mutation& cell : fixture.mutations) {
    if (trim(cell.name).empty()) cell.name = default_name(cell.edits.front());
    cell.id = content_digest(fixture.path, cell);
    if (const size_t copy = ++seen[cell.id]; copy > 1) cell.id += fmt::format("-{}", copy);
  }
}

Edit read_edit(const Fields& fields, const JsonValue& object, const Faults& faults) {
  fields.require("file", "the file to change, from the project's root");
  fields.require("find", "the exact text to replace");
  fields.require("replace", R"(the new text, or "" to delete the anchor)");
  const JsonValue* anchor = fields.get("find");
  const JsonValue* multiple = fields.get("allowMultiple");
  return {.file = tidy_path(fields.text("file").value_or("")),
          .find = fields.text("find").value_or(""),
          .replace = fields.text("replace").value_or(""),
          .allow_multiple = multiple != nullptr && multiple->boolean,
          .place = faults.place(anchor != nullptr ? *anchor : object)};
}

std::vector<Edit> read_edits(const Fields& cell, const JsonValue& object, Faults& faults) {
  if (!cell.mentions("edits")) return {read_edit(cell, object, faults)};
  const JsonValue* list = cell.get("edits");
  if (list == nullptr) return {Edit{}};
  for (const Key& key : edit_keys()) {
    if (const JsonValue* stray = cell.get(key.name)) {
      faults.add(*stray, fmt::format(R"("{}" cannot stand beside "edits"; move it into an edit)", key.name));
    }
  }
  std::vector<Edit> edits;
  edits.reserve(list->children.size());
  for (const JsonValue& item : list->children) {
    edits.push_back(read_edit(Fields(item, edit_keys(), "an edit", faults), item, faults));
  }
  return edits;
}

/// What the top level gives to each cell that does not set its own.
struct Inherited {
  std::string command;
  std::string build;
  std::string completion_marker;
};

Mutation read_cell(const JsonValue& object, const Inherited& inherited, const std::string& file,
                   bool needs_command) {
  Faults faults(file);
  const Fields fields(object, cell_keys(), "a cell", faults);
  Mutation cell{.name = fields.text("name").value_or(""),
                .edits = read_edits(fields, object, faults),
                .expect_red = fields.text("expectRed").value_or(""),
                .note = fields.text("note").value_or(""),
                .build = fields.text("build").value_or(inherited.build),
                .command = fields.text("command").value_or(inherited.command),
                .completion_marker = fields.text("completionMarker").value_or(inherited.completion_marker),
                .after_restore = fields.text("afterRestore").value_or("")};
  fields.require("expectRed", "the name of the check that must go red");
  if (needs_command) fields.require("command", "set it here or at the top level");
  const JsonValue* expected = fields.get("expect");
  if (expected != nullptr && expected->string != cell.expect && trim(cell.note).empty()) {
    faults.add(*expected,
               fmt::format(R"(a cell that expects {} needs a "note" that says why)", expected->string));
  }
  // A faulty cell is an ERROR, and must not pass by expecting one.
  if (expected != nullptr && faults.empty()) cell.expect = expected->string;
  cell.defect = join(faults.lines(), "\n");
  return cell;
}

bool any_cell_sets_command(const JsonValue& cells) {
  return std::ranges::any_of(cells.children, [](const JsonValue& cell) {
    return std::ranges::count(cell.children, "command", &JsonValue::key) != 0;
  });
}

void read_cells(const Fields& top, const FixtureDefaults& defaults, const std::string& file, Faults& faults,
                Fixture& fixture) {
  top.require("mutations", "the list of cells");
  const JsonValue* cells = top.get("mutations");
  const bool has_command = top.mentions("command") || !trim(defaults.command).empty();
  const bool left_to_cells = !has_command && cells != nullptr && any_cell_sets_command(*cells);
  if (!has_command && !left_to_cells)
    top.require("command", "the line that runs the suite (or pass --command)");
  if (cells == nullptr) return;
  if (cells->children.size() > limits::cells) {
    return faults.add(*cells, fmt::format("over the limit of {} cells; split the fixture", limits::cells));
  }
  const Inherited inherited{.command = top.text("command").value_or(defaults.command),
                            .build = top.text("build").value_or(defaults.build),
                            .completion_marker = top.text("completionMarker").value_or("")};
  fixture.mutations.reserve(cells->children.size());
  for (const JsonValue& cell : cells->children) {
    fixture.mutations.push_back(read_cell(cell, inherited, file, left_to_cells));
  }
  identify_cells(fixture);
}

void read_settings(const Fields& top, const FixtureDefaults& defaults, const Faults& faults,
                   Fixture& fixture) {
  fixture.suite = top.texts("suite").value_or(std::vector<std::string>{});
  std::ranges::transform(fixture.suite, fixture.suite.begin(), tidy_path);
  fixture.setup = top.text("setup").value_or("");
  fixture.progress_pattern = defaults.progress_pattern;
  if (const JsonValue* pattern = top.get("progressPattern"); pattern != nullptr && !pattern->string.empty()) {
    fixture.progress_pattern = pattern->string;
    fixture.progress_pattern_place = faults.place(*pattern);
  }
  fixture.min_ticks = top.mentions("minTicks") ? top.number("minTicks") : defaults.min_ticks;
  if (const auto limit = top.number("timeoutMs")) fixture.timeout = std::chrono::milliseconds(*limit);
  if (const auto limit = top.number("buildTimeoutMs"))
    fixture.build_timeout = std::chrono::milliseconds(*limit);
  fixture.memory_mb = top.number("memoryMb");
  if (const auto name = top.text("network"))
    fixture.network = name == "host" ? Network::Host : Network::Private;
  fixture.junit = tidy_path(top.text("junit").value_or(""));
  fixture.outputs = top.texts("outputs");
  fixture.guard = top.text("guard").value_or("");
  fixture.why = top.text("why").value_or("");
}

/// The results file is deleted before each run, so a slip here would cost a source.
bool junit_names_a_source(const Fixture& fixture) {
  const auto edits_it = [&](const Mutation& cell) {
    return std::ranges::count(cell.edits, fixture.junit, &Edit::file) != 0;
  };
  const fs::path path = fixture.junit;
  return fixture.junit == fixture.path || std::ranges::count(fixture.suite, fixture.junit) != 0 ||
         std::ranges::any_of(fixture.mutations, edits_it) ||
         std::count(path.begin(), path.end(), ".git") != 0;
}

}  // namespace

FixtureInspection inspect_fixture(const fs::path& root, const fs::path& file,
                                  const FixtureDefaults& defaults) {
  const std::string path = fixture_name(root, file);
  try {
    return inspect_fixture_text(path, read_regular_file(root / file, printable(path), limits::fixture_bytes),
                                defaults);
  } catch (const Error& error) {
    return {{.path = path}, {error.what()}};
  }
}

FixtureInspection inspect_fixture_text(const std::string& path, const std::string& text,
                                       const FixtureDefaults& defaults) {
  Fixture fixture{.path = path};
  const std::string shown = printable(fixture.path);
  JsonValue document;
  try {
    document = parse_json(text, shown);
  } catch (const Error& error) {
    return {std::move(fixture), {error.what()}};
  }
  Faults faults(shown);
  const Fields top(document, fixture_keys(), "a fixture", faults);
  read_settings(top, defaults, faults, fixture);
  read_cells(top, defaults, shown, faults, fixture);
  if (const JsonValue* junit = top.get("junit"); junit != nullptr && junit_names_a_source(fixture)) {
    faults.add(*junit,
               R"("junit" is deleted before each run; name the results file that the command writes)");
  }
  return {std::move(fixture), faults.lines()};
}

Fixture load_fixture(const fs::path& root, const fs::path& file, const FixtureDefaults& defaults) {
  FixtureInspection inspection = inspect_fixture(root, file, defaults);
  if (!inspection.faults.empty()) throw Error(join(inspection.faults, "\n"));
  return std::move(inspection.fixture);
}

Fixture ad_hoc_fixture(const Edit& edit, const std::string& expect_red, const FixtureDefaults& defaults) {
  std::vector<std::string> faults;
  const auto check = [&](std::string_view flag, std::string_view value, Shape shape) {
    const std::string fault = text_fault(value, shape);
    if (!fault.empty()) faults.push_back(fmt::format("{} {}", flag, fault));
  };
  check("--file", edit.file, Shape::Path);
  check("--find", edit.find, Shape::Anchor);
  check("--expect-red", expect_red, Shape::Label);
  check("--command", defaults.command, Shape::Command);
  if (!faults.empty()) throw Error(join(faults, "\n"));

  Mutation cell{
      .edits = {edit}, .expect_red = expect_red, .build = defaults.build, .command = defaults.command};
  cell.edits.front().file = tidy_path(edit.file);
  Fixture fixture{
      .mutations = {cell}, .progress_pattern = defaults.progress_pattern, .min_ticks = defaults.min_ticks};
  identify_cells(fixture);
  return fixture;
}

}  // namespace reproof
