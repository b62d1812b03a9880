#pragma once
// What the formats make of a text, before any judgement. The label that is watched is `limit`.

#include <array>
#include <string>
#include <vector>

#include "checks/frameworks/parser.hpp"
#include "testing/catch.hpp"

namespace reproof::testing {

struct Parsed {
  /// Such as "ok a; FAIL b {details} <message> (Timeout); skip c". `~` opens a result that may be a
  /// quotation.
  std::string records;
  /// For each line: `.` if no format claimed it, or the first letter of Taken, Report or Source.
  std::string claims;
  Transcript transcript;
};

inline std::string words_for(const output::Check& check) {
  constexpr std::array kOutcomes = {"ok ", "FAIL ", "skip "};
  constexpr std::array kCauses = {"",           " (Timeout)", " (Memory)", " (NotStarted)", " (Cancelled)",
                                  " (Refused)", " (Unbuilt)", " (Hook)"};
  std::string words = check.origin == output::Origin::Embedded ? "~" : "";
  words += check.origin == output::Origin::Assertion ? "assertion "
           : check.origin == output::Origin::Error   ? "error "
                                                     : kOutcomes.at(static_cast<size_t>(check.outcome));
  words += check.name;
  if (!check.details.empty()) words += " {" + check.details + "}";
  for (const std::string& message : check.messages) words += " <" + message + ">";
  return words + kCauses.at(static_cast<size_t>(check.cause));
}

inline Parsed parsed(std::string_view text, const std::vector<std::string>& labels = {"limit"}) {
  Parsed result;
  output::TranscriptBuilder builder(labels);
  builder.listen([&](const output::Check& check) {
    result.records.append(result.records.empty() ? "" : "; ").append(words_for(check));
  });
  output::Parser parser(builder, output::Parser::Stream::Whole);
  output::LineSplitter splitter([&](const output::LinePiece& piece) {
    result.claims += ".TRS"[static_cast<size_t>(parser.read(piece))];
  });
  splitter.feed(text);
  splitter.finish();
  parser.finish();
  result.transcript = builder.take();
  return result;
}

inline std::string records(std::string_view text) { return parsed(text).records; }
inline std::string claims(std::string_view text) { return parsed(text).claims; }

/// After `lead`, none of `lines` is claimed by a format.
inline void check_unclaimed(const std::string& lead, std::initializer_list<const char*> lines) {
  for (const char* line : lines) {
    CAPTURE(lead, line);
    CHECK(claims(lead + line + "\n").back() == '.');
  }
}

}  // namespace reproof::testing
