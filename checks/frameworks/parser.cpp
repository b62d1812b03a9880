#include "checks/frameworks/parser.hpp"

#include <array>

#include "checks/records/infra_failure.hpp"

namespace reproof::output {
namespace {

/// The first format to claim a line has it. CTest comes before these, since it wraps them.
constexpr std::array kFormats = {
    toolchain_format, googletest_format, catch2_format, doctest_format,   pytest_format, go_format,
    cargo_format,     unittest_format,   marked_format, announced_format, unity_format,  thrown_format,
};

constexpr size_t kOverlap = 1024;

}  // namespace

Parser::Parser(Ledger& ledger, Stream stream)
    : recorder_(ledger, stream == Stream::Replayed), stream_(stream) {
  formats_.reserve(kFormats.size() + 1);
  if (stream == Stream::Whole) formats_.push_back(ctest_format());
  for (const auto make : kFormats) formats_.push_back(make());
}

Claim Parser::read(const Piece& piece) {
  if (piece.opens_line) {
    claim_ = offer(piece.text, false);
  } else if (claim_ == Claim::None) {
    claim_ = offer(overlap_.append(piece.text), true);
  }
  if (!piece.ends_line)
    overlap_ = piece.text.substr(piece.text.size() - std::min(kOverlap, piece.text.size()));
  return claim_;
}

Claim Parser::offer(std::string_view text, bool continued) {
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
  Claim claim = Claim::None;
  if (!continued) {
    for (const auto& format : formats_) {
      claim = format->read(line, recorder_);
      if (claim == Claim::None) continue;
      if (recorder_.failures() > failures && format->explains_later()) recorder_.ledger().await_causes();
      break;
    }
  }
  if (claim == Claim::None) {
    recorder_.close();
    claim = read_unknown(line, recorder_);
  }
  if (recorder_.failures() > failures) read_quoted_result(line, recorder_.ledger());
  if (claim == Claim::None || claim == Claim::Report) recorder_.blame(trouble_in(body));
  return claim;
}

void Parser::finish() {
  for (const auto& format : formats_) format->finish(recorder_);
  recorder_.close();
}

}  // namespace reproof::output
