#include "runner/scan/emit.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/text.hpp"

namespace reproof {

std::string emit_fixture(const Scan& scan, const fs::path& file) {
  using Json = nlohmann::ordered_json;
  Json fixture = Json::object();
  Json cells = Json::array();
  for (const CellResult& cell : scan.report.cells) {
    if (cell.verdict != Verdict::Killed || cell.generated->killing_check.empty()) continue;
    const EditRecord& edit = cell.edits.front();
    // JSON cannot hold other bytes, so the anchor would be dead.
    if (valid_utf8(edit.find) != edit.find) continue;
    if (!cell.build.empty()) fixture["build"] = cell.build;
    fixture["command"] = cell.command;
    cells.push_back(
        {{"name",
          fmt::format("{} {} {}", cell.generated->function.empty() ? "lambda" : cell.generated->function,
                      cell.generated->operator_name, cell.id)},
         {"file", edit.file},
         {"find", edit.find},
         {"replace", edit.replace},
         {"expectRed", cell.generated->killing_check}});
  }
  const std::size_t left_out = count(scan.report, Verdict::Killed) - cells.size();
  const std::string rest =
      left_out == 0 ? ""
                    : fmt::format("; left out {} with no named red check, or on a line that is not UTF-8",
                                  counted(left_out, "kill"));
  if (cells.empty()) return "wrote no fixture, since no named check killed a mutant" + rest;

  if (scan.settings.outputs) fixture["outputs"] = *scan.settings.outputs;
  fixture["mutations"] = cells;
  replace_file(file, fixture.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  return fmt::format("wrote {} to {}{}", counted(cells.size(), "cell"), file.string(), rest);
}

}  // namespace reproof
