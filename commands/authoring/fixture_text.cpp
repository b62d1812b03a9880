#include "commands/authoring/fixture_text.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/json/json.hpp"
#include "support/text.hpp"

namespace reproof::authoring {
namespace {

constexpr std::string_view json_blanks = " \t\r\n";

struct Member {
  std::string key;
  std::string value;
};

/// The white space of an object, and the order of its keys.
struct Layout {
  std::string opening;
  std::string colon = ": ";
  std::string closing;
  std::string usual_gap;
  /// Each key, with the gap that comes before it.
  std::vector<Member> gaps;
};

size_t start_in(const JsonValue& parent, const JsonValue& child) {
  return static_cast<size_t>(child.source.data() - parent.source.data());
}

/// The white space between a child and the comma or bracket before it.
std::string gap_before(const JsonValue& parent, size_t index) {
  size_t from = 1;
  if (index > 0) {
    const JsonValue& previous = parent.children[index - 1];
    from = parent.source.find(',', start_in(parent, previous) + previous.source.size()) + 1;
  }
  return std::string(parent.source.substr(from, parent.source.find_first_not_of(json_blanks, from) - from));
}

Layout layout_of(const JsonValue& object) {
  const std::string_view text = object.source;
  const std::string_view first_key = text.substr(0, start_in(object, object.children.front()));
  const std::string_view inside = text.substr(0, text.size() - 1);
  Layout layout{.opening = gap_before(object, 0),
                .colon = std::string(first_key.substr(first_key.rfind('"') + 1)),
                .closing = std::string(inside.substr(inside.find_last_not_of(json_blanks) + 1)),
                .usual_gap = gap_before(object, std::min<size_t>(1, object.children.size() - 1))};
  for (size_t i = 0; i < object.children.size(); ++i)
    layout.gaps.push_back({object.children[i].key, i == 0 ? layout.usual_gap : gap_before(object, i)});
  return layout;
}

std::vector<Member> members_of(const NewCell& cell) {
  std::vector<Member> members = {{"name", cell.name},
                                 {"file", cell.edit.file},
                                 {"find", cell.edit.find},
                                 {"replace", cell.edit.replace},
                                 {"expectRed", cell.expect_red}};
  if (!cell.build.empty()) members.push_back({"build", cell.build});
  if (!cell.command.empty()) members.push_back({"command", cell.command});
  for (const Member& member : members) {
    if (valid_utf8(member.value) != member.value)
      throw Error("the cell's \"" + member.key + "\" is not UTF-8, which a fixture cannot hold");
  }
  return members;
}

std::string render(std::vector<Member> members, const Layout& layout) {
  // The keys that the model has trade places among themselves; the others stay where they are.
  std::vector<Member> shared;
  for (const Member& gap : layout.gaps) {
    const auto member = std::ranges::find(members, gap.key, &Member::key);
    if (member != members.end() && std::ranges::count(shared, gap.key, &Member::key) == 0)
      shared.push_back(*member);
  }
  auto next = shared.begin();
  std::string text;
  for (Member& member : members) {
    std::string gap = layout.usual_gap;
    if (std::ranges::count(shared, member.key, &Member::key) != 0) {
      member = *next++;
      gap = std::ranges::find(layout.gaps, member.key, &Member::key)->value;
    }
    text += (text.empty() ? "{" + layout.opening : "," + gap) + json_quoted(member.key) + layout.colon +
            json_quoted(member.value);
  }
  return text + layout.closing + "}";
}

/// The inside of a list of one cell, indented as the fixture's own keys are.
std::string first_cell(const JsonValue& document, const NewCell& cell) {
  const Layout top = layout_of(document);
  const size_t line_end = top.opening.rfind('\n');
  const std::string step = line_end == std::string::npos ? "" : top.opening.substr(line_end + 1);
  const std::string outer = top.opening + step;
  const std::string inner = outer + step;
  const Layout layout{inner, top.colon, outer, step.empty() ? top.usual_gap : inner};
  return outer + render(members_of(cell), layout) + top.opening;
}

}  // namespace

std::string with_cell(const std::string& text, const std::string& file, const NewCell& cell) {
  const JsonValue document = parse_json(text, file);
  const auto cells = std::ranges::find_if(document.children, [](const JsonValue& member) {
    return member.key == "mutations" && member.type == JsonValue::Type::Array;
  });
  if (cells == document.children.end()) throw Error(file + R"(: a fixture needs "mutations", a list in [ ])");
  const auto start = static_cast<size_t>(cells->source.data() - text.data());
  if (cells->children.empty())
    return std::string(text).replace(start + 1, cells->source.size() - 2, first_cell(document, cell));

  const JsonValue& last = cells->children.back();
  const bool is_model = last.type == JsonValue::Type::Object && !last.children.empty();
  return std::string(text).insert(
      start + start_in(*cells, last) + last.source.size(),
      "," + gap_before(*cells, cells->children.size() - 1) +
          render(members_of(cell), is_model ? layout_of(last) : Layout{.usual_gap = " "}));
}

}  // namespace reproof::authoring
