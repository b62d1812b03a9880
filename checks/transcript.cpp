#include "checks/transcript.hpp"

#include <algorithm>

#include "checks/frameworks/parser.hpp"
#include "checks/marks.hpp"
#include "checks/plugins/result_line.hpp"

namespace reproof {

using namespace output;

void validate_progress_pattern(const std::string& pattern) { MarkCounter{pattern}.finish(); }

struct TranscriptReader::State {
  explicit State(const OutputQuery& query)
      : builder(query.labels),
        marks(query.progress_pattern),
        markers(query.completion_markers),
        has_pattern(query.progress_pattern.has_value()) {}

  void read(const LinePiece& piece) {
    marks.add(piece);
    if (parser.read(piece) != LineUse::Source) markers.add(piece);
  }

  void end_console() {
    splitter.finish();
    parser.finish();
  }

  TranscriptBuilder builder;
  MarkCounter marks;
  MarkerFinder markers;
  bool has_pattern;
  Parser parser{builder, Parser::Stream::Whole};
  LineSplitter splitter{[this](const LinePiece& piece) { read(piece); }};
};

TranscriptReader::TranscriptReader(const OutputQuery& query) : state_(std::make_unique<State>(query)) {}

TranscriptReader::~TranscriptReader() = default;

void TranscriptReader::feed(std::string_view chunk) { state_->splitter.feed(chunk); }

void TranscriptReader::set_time(std::int64_t time) { state_->builder.set_time(time); }

void TranscriptReader::feed_junit(const FileSource& file) {
  state_->end_console();
  state_->builder.set_time(Period().end);
  read_junit(file, state_->builder);
}

void TranscriptReader::feed_plugin_results(const FileSource& file, const std::string& root) {
  LineSplitter lines([&](const LinePiece& piece) {
    if (!piece.opens_line || !piece.ends_line) return;
    if (const auto test = parse_result_line(piece.text, root)) state_->builder.add_reported(*test);
  });
  file([&](std::string_view chunk) { lines.feed(chunk); });
}

void TranscriptReader::add_refusal(std::string rule, std::int64_t time) {
  state_->builder.add_refusal({std::move(rule), time});
}

void TranscriptReader::settle_doubts(const TrialAccess& access) {
  state_->end_console();
  output::settle_doubts(state_->builder, access);
}

const Transcript& TranscriptReader::so_far() const { return state_->builder.so_far(); }

std::shared_ptr<const Transcript> TranscriptReader::finish() {
  state_->end_console();
  auto transcript = std::make_shared<Transcript>(state_->builder.take());
  transcript->marks = state_->marks.finish();
  // A framework's own ticks vary with its reporter, and Vitest's with how long each test took.
  if (!state_->has_pattern) transcript->marks = std::max(transcript->marks, transcript->reported.passes);
  transcript->markers_seen = state_->markers.seen();
  return transcript;
}

}  // namespace reproof
