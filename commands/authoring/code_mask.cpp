#include "commands/authoring/code_mask.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "support/ascii.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace reproof::authoring {
namespace {

/// Each `…_end` gives the offset after what starts at `at`, or `at` if no such thing starts there.
class Masker {
 public:
  Masker(std::string_view text, SourceLanguage language) : text_(text), language_(language), mask_(text) {}

  std::string mask() && {
    for (size_t at = 0; at < text_.size();) {
      if (const size_t blank = comment_end(at); blank > at) {
        at = fill(at, blank, ' ');
      } else if (const size_t literal = literal_end(at); literal > at) {
        at = fill(at, literal, '"');
      } else if (text_[at] == '\n' && !here_marker_.empty()) {
        at = fill(at, here_document_end(at), ' ');
      } else {
        note_here_marker(at++);
      }
    }
    return std::move(mask_);
  }

 private:
  size_t fill(size_t begin, size_t end, char filler) {
    mask_.replace(begin, end - begin, end - begin, filler);
    return end;
  }

  [[nodiscard]] bool has(size_t at, std::string_view part) const {
    return at <= text_.size() && text_.substr(at).starts_with(part);
  }
  [[nodiscard]] size_t line_end(size_t at) const { return std::min(text_.find('\n', at), text_.size()); }
  [[nodiscard]] size_t after(std::string_view closer, size_t from) const {
    const size_t found = text_.find(closer, from);
    return found == npos ? text_.size() : found + closer.size();
  }
  [[nodiscard]] std::string_view word_before(size_t at) const {
    size_t begin = at;
    while (begin > 0 && is_word_byte(text_[begin - 1])) --begin;
    return text_.substr(begin, at - begin);
  }

  [[nodiscard]] size_t comment_end(size_t at) const {
    if (has(at, "\\\n")) return at + 2;
    if (language_ == SourceLanguage::Shell)
      return has(at, "#") && (at == 0 || contains(" \t\n;", text_.substr(at - 1, 1))) ? line_end(at) : at;
    if (has(at, "//")) return line_end(at);
    return has(at, "/*") ? after("*/", at + 2) : at;
  }

  enum class Span { Line, Lines };

  /// A literal of one line that is not closed there is none: an apostrophe in markup.
  [[nodiscard]] size_t quoted_end(size_t at, std::string_view quote, Span span) const {
    for (size_t i = at + quote.size(); i < text_.size(); ++i) {
      if (has(i, quote)) return i + quote.size();
      if (text_[i] == '\n' && span == Span::Line) break;
      if (text_[i] == '\\') ++i;
    }
    return at;
  }

  [[nodiscard]] size_t literal_end(size_t at) const {
    const std::string_view first = text_.substr(at, 1);
    if (!contains("\"'`\\", first)) return at;
    if (language_ == SourceLanguage::Shell) return shell_literal_end(at);
    if (const std::string_view prefix = word_before(at); !prefix.empty()) {
      if (first == "\"" && prefix.ends_with('R')) return raw_string_end(at);
      if (first == "'" && std::isdigit(static_cast<unsigned char>(prefix.front())) != 0) return at + 1;
    }
    if (has(at, "\"\"\"")) return quoted_end(at, "\"\"\"", Span::Lines);
    return first == "\"" || first == "'" ? quoted_end(at, first, Span::Line) : at;
  }

  [[nodiscard]] size_t raw_string_end(size_t at) const {
    const size_t open = text_.find('(', at);
    if (open == npos) return at;
    return after(std::string(")").append(text_.substr(at + 1, open - at - 1)) + "\"", open);
  }

  [[nodiscard]] size_t shell_literal_end(size_t at) const {
    if (has(at, "\\")) return std::min(at + 2, text_.size());
    if (has(at, "'") && !(at > 0 && has(at - 1, "$"))) return after("'", at + 1);
    return contains("\"'`", text_.substr(at, 1)) ? quoted_end(at, text_.substr(at, 1), Span::Lines) : at;
  }

  void note_here_marker(size_t at) {
    if (language_ != SourceLanguage::Shell || !has(at, "<<") || (at > 0 && has(at - 1, "<"))) return;
    const size_t begin = std::min(text_.find_first_not_of("- '\"\\", at + 2), text_.size());
    size_t end = begin;
    while (end < text_.size() && is_word_byte(text_[end])) ++end;
    here_marker_ = text_.substr(begin, end - begin);
  }

  /// `at` is the line end before the document. With no closing line, the `<<` was a shift.
  size_t here_document_end(size_t at) {
    const std::string_view marker = std::exchange(here_marker_, {});
    for (size_t line = at + 1; line < text_.size(); line = line_end(line) + 1) {
      if (trim(text_.substr(line, line_end(line) - line)) == marker) return line_end(line);
    }
    return at;
  }

  std::string_view text_;
  SourceLanguage language_;
  std::string mask_;
  std::string_view here_marker_;
};

}  // namespace

std::optional<SourceLanguage> source_language_of(const std::string& file, std::string_view text) {
  constexpr std::pair<std::string_view, SourceLanguage> extensions[] = {
      {" .c .h .m ", SourceLanguage::C},
      {" .cc .cpp .cxx .hh .hpp .hxx .inl .ipp .mm .cu .java .cs .kt ", SourceLanguage::Cpp},
      {" .js .cjs .mjs .jsx .ts .cts .mts .tsx ", SourceLanguage::JavaScript},
      {" .py ", SourceLanguage::Python},
      {" .go ", SourceLanguage::Go},
      {" .rs ", SourceLanguage::Rust},
      {" .sh .bash .zsh ", SourceLanguage::Shell}};
  const std::string extension = " " + fs::path(file).extension().string() + " ";
  for (const auto& [names, language] : extensions) {
    if (contains(names, extension)) return language;
  }
  if (!text.starts_with("#!")) return std::nullopt;
  const std::string_view interpreter = text.substr(0, text.find('\n'));
  if (contains(interpreter, "python")) return SourceLanguage::Python;
  if (contains(interpreter, "node")) return SourceLanguage::JavaScript;
  return contains(interpreter, "sh") ? std::optional(SourceLanguage::Shell) : std::nullopt;
}

std::string mask_code(std::string_view text, SourceLanguage language) {
  return Masker(text, language).mask();
}

}  // namespace reproof::authoring
