#include "checks/transcript.hpp"

#include "checks/frameworks/parser.hpp"
#include "checks/marks.hpp"

namespace reproof {

using namespace output;

void validate_progress_pattern(const std::string& pattern) { MarkCounter{pattern}.finish(); }

struct TranscriptReader::State {
  explicit State(const OutputQuery& query)
      : builder(query.labels), marks(query.progress_pattern), markers(query.completion_markers) {}

  void read(const LinePiece& piece) {
    marks.add(piece);
    if (parser.read(piece) != LineUse::Source) markers.add(piece);
  }

  TranscriptBuilder builder;
  MarkCounter marks;
  MarkerFinder markers;
  Parser parser{builder, Parser::Stream::Whole};
  LineSplitter splitter{[this](const LinePiece& piece) { read(piece); }};
};

TranscriptReader::TranscriptReader(const OutputQuery& query) : state_(std::make_unique<State>(query)) {}

TranscriptReader::~TranscriptReader() = default;

void TranscriptReader::feed(std::string_view chunk) { state_->splitter.feed(chunk); }

void TranscriptReader::feed_junit(std::string_view xml) {
  // The console's last check comes before the file's first.
  state_->splitter.finish();
  state_->parser.finish();
  read_junit(xml, state_->builder);
}

const Transcript& TranscriptReader::so_far() const { return state_->builder.so_far(); }

std::shared_ptr<const Transcript> TranscriptReader::finish() {
  state_->splitter.finish();
  state_->parser.finish();
  auto transcript = std::make_shared<Transcript>(state_->builder.take());
  transcript->marks = state_->marks.finish();
  transcript->markers_seen = state_->markers.seen();
  return transcript;
}

}  // namespace reproof
