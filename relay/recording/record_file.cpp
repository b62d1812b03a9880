#include "relay/recording/record_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <span>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/number.hpp"
#include "support/text.hpp"

namespace reproof {

RecordLine::RecordLine(std::string_view line) : fields_(split(line, '\t')) {}

bool RecordLine::is(std::string_view kind, size_t words, size_t numbers) {
  // So that no sum overflows. As microseconds, 17 years.
  constexpr std::uint64_t max_number = std::uint64_t{1} << 49;
  if (fields_.front() != kind || fields_.size() != 1 + words + numbers) return false;
  for (const std::string_view field : std::span(fields_).last(numbers)) {
    const auto number = whole_number(field);
    if (!number || *number > max_number) return false;
    numbers_.push_back(*number);
  }
  return true;
}

std::string RecordLine::word(size_t n) const { return percent_decoded(fields_[1 + n]); }

std::vector<fs::path> record_files(const fs::path& dir, const RecordFormat& format) {
  std::vector<fs::path> files;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(dir, missing)) {
    if (entry.path().extension() == format.extension && entry.is_regular_file(missing))
      files.push_back(entry);
  }
  return files;
}

void read_records(const fs::path& file, const RecordFormat& format,
                  const std::function<bool(RecordLine&)>& take) {
  const std::string text = read_file(file);
  std::vector<std::string_view> lines = split(text, '\n');
  lines.pop_back();  // Empty, or torn.
  if (!lines.empty() && lines.front() != format.header) {
    throw Error(fmt::format("{} does not open with \"{}\": a relay of another version wrote it",
                            file.string(), format.header));
  }
  for (size_t n = 1; n < lines.size(); ++n) {
    if (RecordLine record(lines[n]); !take(record))
      throw Error(fmt::format("{}:{}: damaged wire record", file.string(), n + 1));
  }
}

void append_field(std::string& out, std::string_view text) {
  for (const char c : text) {
    if (c == '%' || static_cast<unsigned char>(c) < ' ') {
      out += fmt::format("%{:02x}", static_cast<unsigned>(c));
    } else {
      out += c;
    }
  }
  out += '\t';
}

RecordFile::RecordFile(const fs::path& dir, const RecordFormat& format)
    : path_(fs::absolute(dir) / (random_hex(12) + std::string(format.extension))), format_(format) {}

void RecordFile::replace(std::string_view lines) {
  attempt([&] {
    replace_file(path_, fmt::format("{}\n{}", format_.header, lines));
    file_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!file_) throw_errno("cannot open " + path_.string());
  });
}

void RecordFile::append(std::string_view lines) {
  attempt([&] {
    if (!write_all(file_.get(), lines)) throw_errno("cannot append to " + path_.string());
  });
}

void RecordFile::attempt(const std::function<void()>& write) {
  try {
    if (!failed_) write();
  } catch (const Error& error) {
    failed_ = true;
    std::error_code ignored;
    fs::remove(path_, ignored);
    throw Error(fmt::format("no {} is kept: {}", format_.content, error.what()));
  }
}

}  // namespace reproof
