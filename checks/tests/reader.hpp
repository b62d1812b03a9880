#pragma once

#include <array>
#include <string>

#include "checks/summary.hpp"
#include "testing/catch.hpp"

namespace reproof::testing {

inline TranscriptReader::FileSource whole(std::string_view text) {
  return [bytes = std::string(text)](const auto& take) { take(bytes); };
}

inline std::shared_ptr<const Transcript> transcript_of(std::string_view output, const OutputQuery& query) {
  TranscriptReader reader(query);
  if (output.starts_with("<?xml")) {
    reader.feed_junit(whole(output));
  } else {
    reader.feed(output);
  }
  return reader.finish();
}

inline CheckSummary reading_of(std::string_view baseline, std::string_view run, const std::string& label) {
  const OutputQuery query{.labels = {label}};
  return read_run(*transcript_of(baseline, query), *transcript_of(run, query), label, "");
}

inline std::string name_of(NamedCheck named) {
  constexpr std::array kNames = {"Unseen",    "Passed",   "Red",        "Skipped",
                                 "Vanished",  "TimedOut", "NotStarted", "OutOfMemory",
                                 "Cancelled", "Refused",  "HookFailed", "Unclear"};
  return kNames.at(static_cast<size_t>(named));
}

/// The named check's fate and then, unless it is red, any trouble: "Vanished+Timeout".
inline std::string fate(std::string_view baseline, std::string_view run, const std::string& label = "limit") {
  constexpr std::array kTroubles = {"",           "+Timeout", "+Memory", "+NotStarted",
                                    "+Cancelled", "+Refused", "+Unbuilt"};
  const CheckSummary reading = reading_of(baseline, run, label);
  const bool explained = reading.named == NamedCheck::Red || reading.named > NamedCheck::Vanished;
  return name_of(reading.named) + (explained ? "" : kTroubles.at(static_cast<size_t>(reading.infra_failure)));
}

inline std::string fate_at_baseline(std::string_view baseline, const std::string& label = "limit") {
  return name_of(read_baseline(*transcript_of(baseline, {.labels = {label}}), label, "").named);
}

inline std::string repeated(std::string_view text, size_t times) {
  std::string all;
  for (size_t i = 0; i < times; ++i) all += text;
  return all;
}

/// A different word without digits for each number.
inline std::string word(size_t number) {
  std::string letters;
  for (; number > 0; number /= 26) letters += static_cast<char>('a' + number % 26);
  return letters;
}

}  // namespace reproof::testing
