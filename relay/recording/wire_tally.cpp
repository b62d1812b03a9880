#include "relay/recording/wire_tally.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/number.hpp"
#include "support/text.hpp"
#include "relay/recording/wire_fields.hpp"

namespace reproof {
namespace {

constexpr std::string_view header = "reproof-wire 1";
constexpr std::string_view extension = ".wire";
/// Appended bytes that the file may hold beyond its summary before it is summed again.
constexpr size_t slack = size_t{1} << 20;

void append_bounded_field(std::string& out, std::string_view text) {
  if (text.size() <= WireWriter::max_field) return append_field(out, text);
  append_field(out, shortened(text, WireWriter::max_field) + sha256(text).substr(0, 12));
}

/// The sums of a folder's records, by their fields: the kind first.
using Sums = std::map<std::vector<std::string>, std::uint64_t>;

bool add_record(std::string_view line, Sums& sums) {
  std::vector<std::string_view> fields = split(line, '\t');
  const std::string_view kind = fields.front();
  const size_t expected = kind == "window" ? 4 : kind == "unreliable" ? 5 : kind == "frames" ? 7 : 0;
  const auto number = whole_number(fields.back());
  if (fields.size() != expected || !number) return false;
  fields.pop_back();
  std::vector<std::string> key(fields.size());
  std::ranges::transform(fields, key.begin(), percent_decoded);
  sums[key] += *number;
  return true;
}

Sums read_sums(const fs::path& dir) {
  Sums sums;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(dir, missing)) {
    if (entry.path().extension() != extension || !entry.is_regular_file()) continue;
    const std::string text = read_file(entry.path());
    std::vector<std::string_view> lines = split(text, '\n');
    if (lines.size() < 2) continue;
    lines.pop_back();  // Empty, or torn.
    if (lines.front() != header) {
      throw Error(fmt::format("{} does not open with \"{}\": a relay of another version wrote it",
                              entry.path().string(), header));
    }
    for (size_t n = 1; n < lines.size(); ++n) {
      if (!add_record(lines[n], sums)) {
        throw Error(fmt::format("{}:{}: damaged wire record", entry.path().string(), n + 1));
      }
    }
  }
  return sums;
}

}  // namespace

std::vector<WireTally> read_wire_tallies(const fs::path& dir) {
  std::vector<WireTally> tallies;
  for (const auto& [key, sum] : read_sums(dir)) {
    if (key[0] == "frames") tallies.push_back({key[1], key[2], key[3], key[4], key[5], sum});
  }
  return tallies;
}

std::vector<WireWindow> read_wire_windows(const fs::path& dir) {
  const Sums sums = read_sums(dir);
  std::map<std::pair<std::string, std::string>, std::string> reasons;
  for (const auto& [key, sum] : sums) {
    if (key[0] == "unreliable") reasons[{key[1], key[2]}] = key[3];
  }
  std::vector<WireWindow> windows;
  for (const auto& [key, sum] : sums) {
    if (key[0] == "window") windows.push_back({key[1], key[2], sum, reasons[{key[1], key[2]}]});
  }
  return windows;
}

WireWriter::WireWriter(const fs::path& dir, std::string_view proxy)
    : path_(fs::absolute(dir) / (random_hex(12) + std::string(extension))), proxy_(proxy) {}

std::optional<WireWriter::WindowId> WireWriter::open_window(std::string_view rule) {
  std::string fields;
  append_bounded_field(fields, proxy_);
  append_bounded_field(fields, rule);
  const auto id =
      static_cast<size_t>(std::ranges::find(windows_, fields, &Window::fields) - windows_.begin());
  if (id == max_windows) return std::nullopt;
  if (id == windows_.size()) windows_.push_back({.fields = fields});
  add_one(records_.try_emplace("window\t" + fields).first);
  return id;
}

void WireWriter::count(WindowId window, std::string_view direction, std::string_view verb,
                       std::string_view subject) {
  scratch_.assign("frames\t").append(windows_[window].fields);
  for (const std::string_view field : {direction, verb, subject}) append_bounded_field(scratch_, field);
  auto record = records_.find(scratch_);
  if (record == records_.end()) {
    if (windows_[window].keys == max_keys_per_window || keys_ == max_keys) {
      return mark_unreliable(window, "overflow");
    }
    ++windows_[window].keys;
    ++keys_;
    record = records_.try_emplace(scratch_).first;
  }
  add_one(record);
}

void WireWriter::mark_unreliable(WindowId window, std::string_view reason) {
  if (std::exchange(windows_[window].unreliable, true)) return;
  std::string record = "unreliable\t" + windows_[window].fields;
  append_bounded_field(record, reason);
  add_one(records_.try_emplace(record).first);
}

void WireWriter::add_one(Records::iterator record) {
  if (record->second.total++ == record->second.written) unwritten_.push_back(record);
}

void WireWriter::flush() {
  if (unwritten_.empty() || failed_) return;
  scratch_.clear();
  for (const auto record : unwritten_) {
    auto& [text, count] = *record;
    scratch_ += fmt::format("{}{}\n", text, count.total - count.written);
    count.written = count.total;
  }
  unwritten_.clear();
  file_size_ += scratch_.size();
  try {
    if (file_size_ > rewrite_at_) return rewrite();
    if (!write_all(file_.get(), scratch_)) throw_errno("cannot append to " + path_.string());
  } catch (const std::exception& error) {
    failed_ = true;
    std::error_code ignored;
    fs::remove(path_, ignored);
    throw Error(fmt::format("no wire evidence is kept: {}", error.what()));
  }
}

void WireWriter::rewrite() {
  std::string text = std::string(header) + "\n";
  for (const auto& [record, count] : records_) text += fmt::format("{}{}\n", record, count.total);
  fs::create_directories(path_.parent_path());
  replace_file(path_, text);
  file_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!file_) throw_errno("cannot open " + path_.string());
  file_size_ = text.size();
  rewrite_at_ = 2 * text.size() + slack;
}

}  // namespace reproof
