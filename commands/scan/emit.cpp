#include "commands/scan/emit.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "mutator/edit/source_text.hpp"
#include "mutator/languages/c/schemata.hpp"
#include "project/file_kinds.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Json = nlohmann::ordered_json;

/// The fixture's `why`, by which a later scan knows that nobody has edited it.
std::string seal_of(Json fixture) {
  fixture.erase("why");
  return "Written by reproof scan; digest " +
         sha256(fixture.dump(-1, ' ', false, Json::error_handler_t::replace)).substr(0, 16);
}

bool is_sealed(const std::string& text) {
  const Json fixture = Json::parse(text, nullptr, false);
  return fixture.is_object() && fixture.contains("why") && fixture.at("why") == seal_of(fixture);
}

Json to_json(const std::string& file, const std::string& find, const std::string& replace) {
  return {{"file", file}, {"find", find}, {"replace", replace}};
}

/// The edit, and one at the top of its file that turns warnings off. They are one edit if they would overlap.
Json quiet_edits(const EditRecord& edit, const std::string& text) {
  const std::size_t at = text.find(edit.find);
  const std::size_t start = std::min(scan::text_start(text), at);
  std::size_t end = start;
  do {
    end = std::min(text.find('\n', end + 1), text.size());
  } while (end < text.size() && text.find(text.substr(start, end - start), start + 1) != text.npos);
  if (end > at) end = std::max(end, at + edit.find.size());
  const std::string top = text.substr(start, end - start);
  if (at == text.npos || valid_utf8(top) != top) return to_json(edit.file, edit.find, edit.replace);
  if (end > at)
    return to_json(
        edit.file, top,
        scan::with_warnings_off(std::string(top).replace(at - start, edit.find.size(), edit.replace)));
  return {{"edits", Json::array({to_json(edit.file, edit.find, edit.replace),
                                 to_json(edit.file, top, scan::with_warnings_off(top))})}};
}

}  // namespace

void check_emit_target(const fs::path& file) {
  if (file.empty() || fs::is_directory(file))
    throw Error("--emit-fixture takes the name of a file, not \"" + file.string() + "\"");
  const std::string old = fs::exists(file) ? read_file(file) : "";
  if (!old.empty() && !is_sealed(old))
    throw Error("--emit-fixture would replace " + file.string() +
                ", which is not as a scan wrote it; name another file");
  const fs::path probe = file.string() + "." + random_hex(4);
  write_file(probe, "");
  fs::remove(probe);
}

std::string emit_fixture(const Scan& scan, const fs::path& file) {
  Json fixture = {{"why", ""}};
  Json cells = Json::array();
  for (const CellResult& cell : scan.report.cells) {
    if (cell.verdict != Verdict::Killed || cell.origin->killing_check.empty()) continue;
    const EditRecord& edit = cell.edits.front();
    // JSON cannot hold other bytes, so the anchor would be dead.
    if (valid_utf8(edit.find) != edit.find) continue;
    if (!cell.build.empty()) fixture["build"] = cell.build;
    fixture["command"] = cell.command;
    Json entry = {
        {"name", fmt::format("{} {} {}", cell.origin->function.empty() ? "lambda" : cell.origin->function,
                             cell.origin->operator_name, cell.id)}};
    entry.update(scan.has_fatal_warnings && is_c_family(edit.file)
                     ? quiet_edits(edit, with_lf(read_file(scan.root / edit.file)))
                     : to_json(edit.file, edit.find, edit.replace));
    entry["expectRed"] = cell.origin->killing_check;
    cells.push_back(std::move(entry));
  }
  const std::size_t left_out = count(scan.report, Verdict::Killed) - cells.size();
  const std::string rest =
      left_out == 0 ? ""
                    : fmt::format("; left out {} with no named red check, or on a line that is not UTF-8",
                                  counted(left_out, "kill"));
  if (cells.empty()) return "wrote no fixture, since no named check killed a mutant" + rest;

  if (scan.settings.outputs) fixture["outputs"] = *scan.settings.outputs;
  fixture["mutations"] = cells;
  fixture["why"] = seal_of(fixture);
  replace_file(file, fixture.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  return fmt::format("wrote {} to {}{}", counted(cells.size(), "cell"), file.string(), rest);
}

}  // namespace reproof
