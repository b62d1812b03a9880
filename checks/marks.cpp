#include "checks/marks.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/format.h>
#include <pcre2.h>

#include <array>

#include "checks/records/line_steps.hpp"
#include "support/error.hpp"

namespace reproof::output {
namespace {

constexpr size_t kWindow = 256 * 1024;
/// How far a match may reach past its start, and a lookbehind before it, whatever its place in the window.
constexpr size_t kReach = 16 * 1024;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

size_t character_start(std::string_view text, size_t at) {
  while (at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) ++at;
  return at;
}

std::vector<std::string> cleaned(std::vector<std::string> texts) {
  for (std::string& text : texts) text = clean_text(text);
  return texts;
}

}  // namespace

class MarkCounter::Pattern {
 public:
  struct Match {
    size_t start;
    size_t end;
  };

  explicit Pattern(const std::string& source) {
    const Owned<pcre2_compile_context> context(pcre2_compile_context_create(nullptr),
                                               pcre2_compile_context_free);
    pcre2_set_newline(context.get(), PCRE2_NEWLINE_LF);
    pcre2_set_compile_extra_options(context.get(), PCRE2_EXTRA_ALT_BSUX);
    constexpr uint32_t kLikeJavaScript = PCRE2_ALT_BSUX | PCRE2_ALT_CIRCUMFLEX | PCRE2_ALLOW_EMPTY_CLASS |
                                         PCRE2_MATCH_UNSET_BACKREF | PCRE2_NEVER_BACKSLASH_C;
    int fault = 0;
    size_t offset = 0;
    code_.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(source.data()), source.size(),
                              PCRE2_UTF | PCRE2_MULTILINE | kLikeJavaScript, &fault, &offset, context.get()));
    if (!code_) {
      std::array<PCRE2_UCHAR, 256> message{};
      pcre2_get_error_message(fault, message.data(), message.size());
      throw Error(fmt::format("the progress pattern \"{}\" is not valid: {}, after \"{}\"", printable(source),
                              reinterpret_cast<const char*>(message.data()),
                              printable(source.substr(0, offset))));
    }
    pcre2_set_heap_limit(limits_.get(), 16 * 1024);
  }

  /// Machine code costs more to make than a short output takes to read.
  void speed_up() { pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE); }

  /// A pattern that backtracks past PCRE2's limits finds nothing more in this text.
  std::optional<Match> find(std::string_view text, size_t from, bool at_end) {
    const auto attempt = [&](uint32_t options) {
      return pcre2_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), from,
                         options | PCRE2_NO_UTF_CHECK | (at_end ? 0 : PCRE2_NOTEOL), data_.get(),
                         limits_.get());
    };
    int result = attempt(0);
    if (result == PCRE2_ERROR_JIT_STACKLIMIT) result = attempt(PCRE2_NO_JIT);
    if (result < 0) return std::nullopt;
    const size_t* bounds = pcre2_get_ovector_pointer(data_.get());
    return Match{.start = bounds[0], .end = bounds[1]};
  }

 private:
  Owned<pcre2_code> code_{nullptr, pcre2_code_free};
  Owned<pcre2_match_data> data_{pcre2_match_data_create(1, nullptr), pcre2_match_data_free};
  Owned<pcre2_match_context> limits_{pcre2_match_context_create(nullptr), pcre2_match_context_free};
};

MarkCounter::MarkCounter(const std::optional<std::string>& pattern)
    : pattern_(pattern ? std::make_unique<Pattern>(*pattern) : nullptr) {}

MarkCounter::~MarkCounter() = default;

void MarkCounter::add(const LinePiece& piece) {
  if (!pattern_) {
    std::string_view text = piece.text;
    eat_blanks(text);
    if (piece.opens_line && text.starts_with("✓")) ++marks_;
    return;
  }
  window_ += piece.text;
  if (piece.ends_line) window_ += '\n';
  if (window_.size() < kWindow) return;
  pattern_->speed_up();
  count(character_start(window_, window_.size() - kReach), false);
  const size_t done = character_start(window_, resume_at_ - kReach);
  window_.erase(0, done);
  resume_at_ -= done;
}

size_t MarkCounter::finish() {
  if (pattern_) count(window_.size() + 1, true);
  return marks_;
}

void MarkCounter::count(size_t limit, bool at_end) {
  while (resume_at_ < limit) {
    const auto match = pattern_->find(window_, resume_at_, at_end);
    if (!match || match->start >= limit) break;
    ++marks_;
    resume_at_ = match->end > match->start ? match->end : character_start(window_, match->end + 1);
  }
  resume_at_ = std::max(resume_at_, limit);
}

MarkerFinder::MarkerFinder(const std::vector<std::string>& markers)
    : markers_(cleaned(markers)), seen_(markers_.words().size()) {
  for (const std::string& marker : markers_.words()) {
    longest_ = std::max(longest_, marker.size());
    spans_lines_ = spans_lines_ || contains(marker, "\n");
  }
}

void MarkerFinder::add(const LinePiece& piece) {
  const auto note = [&](size_t marker, size_t) { seen_[marker] = true; };
  if (!spans_lines_ && piece.opens_line && piece.ends_line) {
    markers_.find(piece.text, note);
    return;
  }
  recent_ += piece.text;
  if (piece.ends_line) recent_ += '\n';
  markers_.find(recent_, note);
  if (recent_.size() > longest_) recent_.erase(0, recent_.size() - longest_);
}

std::vector<std::string> MarkerFinder::seen() const {
  std::vector<std::string> markers;
  for (size_t i = 0; i < seen_.size(); ++i) {
    if (seen_[i]) markers.push_back(markers_.words()[i]);
  }
  return markers;
}

}  // namespace reproof::output
