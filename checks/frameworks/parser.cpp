#include "checks/frameworks/parser.hpp"

#include <array>

#include "checks/records/infra_failure.hpp"

namespace reproof::output {
namespace {

constexpr size_t kOverlap = 1024;

}  // namespace

Parser::Parser(TranscriptBuilder& builder, Stream stream, size_t attempt)
    : recorder_(builder, stream == Stream::Replayed, attempt), stream_(stream) {
  for (const Framework* framework : all_frameworks().subspan(stream == Stream::Whole ? 0 : 1))
    formats_.push_back(framework->make_format());
}

LineUse Parser::read(const LinePiece& piece) {
  if (piece.opens_line) {
    use_ = offer(piece.text, false);
  } else if (use_ == LineUse::None) {
    use_ = offer(overlap_.append(piece.text), true);
  }
  if (!piece.ends_line)
    overlap_ = piece.text.substr(piece.text.size() - std::min(kOverlap, piece.text.size()));
  return use_;
}

LineUse Parser::offer(std::string_view text, bool continued) {
  std::string_view body = text;
  eat_blanks(body);
  const size_t indent = text.size() - body.size();
  while (!body.empty() && is_blank(body.back())) body.remove_suffix(1);
  const Line line{.text = text,
                  .body = body,
                  .indent = indent,
                  .continued = continued,
                  .replayed = stream_ == Stream::Replayed};

  const size_t failures = recorder_.failures();
  LineUse use = LineUse::None;
  if (!continued) {
    auto number = static_cast<FrameworkNumber>(all_frameworks().size() - formats_.size());
    for (const auto& format : formats_) {
      recorder_.set_reader(++number);
      use = format->read(line, recorder_);
      if (use == LineUse::None) continue;
      if (recorder_.failures() > failures && format->explains_later()) recorder_.builder().await_causes();
      break;
    }
  }
  if (use == LineUse::None) {
    recorder_.close();
    recorder_.set_reader(0);
    use = read_unknown(line, recorder_);
  }
  if (recorder_.failures() > failures) read_quoted_result(line, recorder_.builder());
  if (use == LineUse::None || use == LineUse::Report) recorder_.blame(infra_failure_in(body));
  return use;
}

void Parser::finish() {
  recorder_.set_reader(0);
  for (const auto& format : formats_) format->finish(recorder_);
  recorder_.close();
}

void Parser::outline(std::string_view line, Outline& out) {
  for (const auto& format : formats_) {
    format->outline(line, use_, out);
    if (out.is_wrapped) return;
  }
}

void Parser::finish_outline(Outline& out) {
  for (const auto& format : formats_) format->finish_outline(out);
}

}  // namespace reproof::output
