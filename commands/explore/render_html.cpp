// One page with no script: a lane for each client, and the failing order beside the passing one.

#include <fmt/format.h>

#include "commands/explore/render.hpp"
#include "support/text.hpp"

namespace reproof::explore {
namespace {

/// The clients that take part in a change have the lowest numbers. Those past the last lane share it.
constexpr size_t max_lanes = 6;

constexpr std::string_view page_head = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>reproof explore</title>
<link rel="icon" href="data:,">
<style>
:root { color-scheme: light dark; --red: #c62828; --dim: #666; --line: #8884; }
@media (prefers-color-scheme: dark) { :root { --red: #ff8a80; --dim: #aaa; } }
body { font: 15px/1.5 system-ui, sans-serif; margin: 2rem; }
h1 { font-size: 1.25rem; overflow-wrap: anywhere; }
h2 { font-size: 1rem; }
main { display: flex; flex-wrap: wrap; gap: 0 3rem; }
section { flex: 1 1 26rem; }
table { border-collapse: collapse; table-layout: fixed; width: 100%; }
th { text-align: left; border-bottom: 1px solid var(--line); }
th, td { border-left: 1px solid var(--line); padding: .15rem .5rem; vertical-align: top; }
code { font: 13px/1.4 ui-monospace, monospace; overflow-wrap: anywhere; }
.aside { color: var(--dim); }
.changed { background: #f4433618; }
em { display: block; color: var(--red); font-size: 13px; }
</style>
</head>
<body>
)";

std::string html_text(std::string_view text) {
  return replace_all(replace_all(replace_all(printable(text), "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

std::string lanes_section(std::string_view title, const std::vector<ShownStep>& steps, size_t clients) {
  const size_t lanes = std::min(clients, max_lanes);
  std::string html = fmt::format("<section>\n<h2>{}</h2>\n<table>\n<tr>", title);
  for (size_t lane = 1; lane <= lanes; ++lane)
    html += lane == lanes && clients > lanes ? "<th>others</th>" : fmt::format("<th>client {}</th>", lane);
  html += "</tr>\n";
  for (const ShownStep& step : steps) {
    const std::string cell =
        fmt::format("<td class=\"{}\"><code>{}</code>{}</td>",
                    !step.note.empty() ? "changed"
                    : step.matters     ? "step"
                                       : "aside",
                    html_text(step.text), step.note.empty() ? "" : "<em>" + html_text(step.note) + "</em>");
    html += "<tr>";
    for (size_t lane = 1; lane <= lanes; ++lane)
      html += lane == std::min(step.client, lanes) ? cell : "<td></td>";
    html += "</tr>\n";
  }
  return html + "</table>\n</section>\n";
}

}  // namespace

std::string render_html(const CommandResult& result) {
  std::string html = fmt::format("{}<h1>{} {}</h1>\n<p><code>{}</code></p>\n", page_head, verdict_of(result),
                                 html_text(claim_of(result)), html_text(result.command));
  if (const auto& finding = result.exploration.finding) {
    size_t clients = 1;
    for (const auto* steps : {&finding->failing, &finding->passing}) {
      for (const ShownStep& step : *steps) clients = std::max(clients, step.client);
    }
    html += "<main>\n" + lanes_section("The order that fails", finding->failing, clients) +
            lanes_section("An order that passes", finding->passing, clients) + "</main>\n";
    if (!result.replay_line.empty())
      html += "<p>Replay: <code>" + html_text(result.replay_line) + "</code></p>\n";
  }
  return html + "</body>\n</html>\n";
}

}  // namespace reproof::explore
