#include "mutator/languages/outline/outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"
#include "support/temp_dir.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

using nlohmann::json;

Range range_in(const json& object, const char* key) {
  const auto pair = object.find(key);
  return pair == object.end() ? Range() : Range{pair->at(0), pair->at(1)};
}

Site site_from(const json& site) {
  using enum Target;
  static const std::map<std::string, Target> targets{
      {"condition", Condition},     {"operand", Operand},         {"binary", BinaryOperator},
      {"prefix", PrefixOperator},   {"postfix", PostfixOperator}, {"call", VoidCall},
      {"logical", LogicalOperator}, {"boolean", BooleanLiteral},  {"string", StringLiteral},
      {"optional", OptionalChain},  {"assignment", Assignment},   {"return", ReturnValue},
      {"body", FunctionBody}};
  return {.target = targets.at(site.at("target")),
          .range = range_in(site, "range"),
          .token = range_in(site, "token"),
          .op = site.value("op", ""),
          .left = range_in(site, "left"),
          .right = range_in(site, "right"),
          .function = site.value("function", ""),
          .in_guard = site.value("inGuard", false),
          .value = site.value("value", true),
          .is_condition = site.value("isCondition", false),
          .is_pure = site.value("isPure", false),
          .needs_semicolon = site.value("needsSemicolon", false),
          .is_fixed = site.value("isFixed", false),
          .skipped = site.value("skipped", ""),
          .replacement = site.value("replacement", ""),
          .own_switch = {site.value("before", ""), site.value("after", "")}};
}

std::vector<Range> ranges_in(const json& object, const char* key) {
  std::vector<Range> ranges;
  for (const json& pair : object.value(key, json::array())) ranges.push_back({pair.at(0), pair.at(1)});
  return ranges;
}

Outline outline_from(const json& file, const std::shared_ptr<const Source>& source) {
  using enum ProbePoint::Form;
  static const std::map<std::string, ProbePoint::Form> forms{
      {"statement", Statement}, {"lone", LoneStatement}, {"expression", Expression}};
  if (file.contains("error"))
    throw Error(
        fmt::format("{} does not parse: {}", printable(source->file), printable(file.value("error", ""))));
  Outline outline{source, file.at("prologue"), ranges_in(file, "comments")};
  outline.bodies = ranges_in(file, "bodies");
  outline.uses = ranges_in(file, "uses");
  for (const json& site : file.at("sites")) outline.sites.push_back(site_from(site));
  for (const json& point : file.at("points"))
    outline.points.push_back(
        {forms.at(point.at("form")), range_in(point, "extent"), range_in(point, "range")});
  for (const json& one : file.at("ifs"))
    outline.ifs.push_back({range_in(one, "header"), range_in(one, "condition")});
  return outline;
}

}  // namespace

void read_outlines(const OutlineParser& parser, const ParseRequest& request,
                   const std::function<void(Outline)>& use) {
  if (request.files.empty()) return;
  const auto refuse = [&](const std::string& why) {
    return Error(
        fmt::format("reading {} needs {}: {}", printable(request.files.front()->file), parser.needs, why));
  };
  if (!find_program(parser.interpreter.front())) throw refuse(parser.interpreter.front() + " is not on PATH");
  const TempDir folder;
  for (const auto& [name, text] : parser.files) write_file(folder.path() / name, text);

  // Few enough that their outlines stay small, and enough to be worth a process.
  const std::size_t lot_size = parser.reads_project ? request.files.size() : 40;
  run_in_parallel(
      (request.files.size() + lot_size - 1) / lot_size, request.jobs, [&](unsigned, std::size_t lot) {
        const auto files =
            std::span(request.files)
                .subspan(lot * lot_size, std::min(lot_size, request.files.size() - lot * lot_size));
        // In the project, where a version manager chooses the interpreter.
        Command command{parser.interpreter, request.project.root, {{"NODE_OPTIONS", ""}}};
        command.argv.push_back(folder.path() / parser.files.front().first);
        std::ranges::copy(parser.arguments, std::back_inserter(command.argv));
        for (std::size_t i = 0; i < files.size(); ++i) {
          const fs::path copy =
              folder.path() / fmt::format("{}-{}{}", lot, i, fs::path(files[i]->file).extension().string());
          write_file(copy, files[i]->bytes);
          if (parser.reads_project) command.argv.push_back(request.project.root / files[i]->file);
          command.argv.push_back(copy);
        }
        const Captured result = capture(command);
        const std::vector<std::string_view> lines = split_lines(result.output);
        if (!result.status.success() || lines.size() != files.size())
          throw refuse(fmt::format("{} failed ({}): {}", parser.interpreter.front(), result.status.describe(),
                                   printable(shortened(trim(result.errors), 400))));
        for (std::size_t i = 0; i < files.size(); ++i) {
          const json file = json::parse(lines[i]);
          if (!request.skips_unparsed || !file.contains("error")) use(outline_from(file, files[i]));
        }
      });
}

}  // namespace reproof::scan
