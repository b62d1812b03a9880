#include "relay/recording/wire_tally.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

constexpr RecordFormat tally_format{"reproof-wire 1", ".wire", "wire evidence"};
/// Appended bytes that the file may hold beyond its summary before it is summed again.
constexpr size_t slack = size_t{1} << 20;

void append_bounded_field(std::string& out, std::string_view text) {
  if (text.size() <= WireWriter::max_field) return append_field(out, text);
  append_field(out, shortened(text, WireWriter::max_field) + sha256(text).substr(0, 12));
}

/// The sums of a folder's records, by their fields: the kind first.
using Sums = std::map<std::vector<std::string>, std::uint64_t>;

Sums read_sums(const fs::path& dir) {
  Sums sums;
  const auto add = [&](RecordLine& record) {
    for (const auto& [kind, words] : {std::pair("window", 2U), {"unreliable", 3U}, {"frames", 5U}}) {
      if (!record.is(kind, words, 1)) continue;
      std::vector<std::string> key{kind};
      for (size_t n = 0; n < words; ++n) key.push_back(record.word(n));
      sums[key] += record.number(0);
      return true;
    }
    return false;
  };
  for (const fs::path& file : record_files(dir, tally_format)) read_records(file, tally_format, add);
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
    : file_(dir, tally_format), proxy_(proxy) {}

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
  if (unwritten_.empty()) return;
  scratch_.clear();
  for (const auto record : unwritten_) {
    auto& [text, count] = *record;
    scratch_ += fmt::format("{}{}\n", text, count.total - count.written);
    count.written = count.total;
  }
  unwritten_.clear();
  file_size_ += scratch_.size();
  if (file_size_ <= rewrite_at_) return file_.append(scratch_);
  std::string sums;
  for (const auto& [record, count] : records_) sums += fmt::format("{}{}\n", record, count.total);
  file_size_ = sums.size();
  rewrite_at_ = 2 * sums.size() + slack;
  file_.replace(sums);
}

}  // namespace reproof
