// Lines that end in LF or CRLF.

#include "relay/protocols/framer.hpp"
#include "relay/scanning.hpp"

namespace reproof::relay {
namespace {

/// The type and major version of the record that opens a TLS handshake.
constexpr std::string_view tls_opening = "\x16\x03";
constexpr std::string_view gzip_opening = "\x1f\x8b";

class LinesFramer final : public Framer {
 public:
  FrameCut cut(Direction direction, std::string_view bytes) override {
    if (bytes.front() < ' ') {
      if (bytes.starts_with(tls_opening)) return FrameCut::unframeable("the stream is TLS");
      if (bytes.starts_with(gzip_opening)) return FrameCut::unframeable("the stream is compressed with gzip");
    }
    const size_t size = search_[direction].size_of_line(bytes, max_frame_size);
    if (size == 0) return bytes.size() >= max_frame_size ? FrameCut::too_large() : FrameCut{};
    return frame(bytes.substr(0, size));
  }

  FrameCut cut_last(std::string_view bytes) override { return frame(bytes); }

 private:
  static FrameCut frame(std::string_view bytes) {
    const std::string_view line = without_line_end(bytes);
    std::string_view words = line;
    return {.kind = FrameCut::Kind::Frame, .size = bytes.size(), .verb = take_word(words), .subject = line};
  }

  PerDirection<LineSearch> search_;
};

}  // namespace

std::unique_ptr<Framer> make_lines_framer() { return std::make_unique<LinesFramer>(); }

}  // namespace reproof::relay
