#include "relay/recording/timeline_file.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using std::chrono::microseconds;

constexpr RecordFormat timeline_format{"reproof-timeline 1", ".timeline", "timeline"};
/// More than a writer's limits allow.
constexpr std::uintmax_t max_file_size = std::uintmax_t{2} << 20;

std::uint64_t ticks(TimelineWriter::Time time) {
  return static_cast<std::uint64_t>(
      std::chrono::duration_cast<microseconds>(time.time_since_epoch()).count());
}

bool add_record(RecordLine& record, ProxyTimeline& to) {
  const auto time = [&](size_t n) { return microseconds(record.number(n)); };
  if (record.is("proxy", 1, 0)) {
    to.proxy = record.word(0);
  } else if (record.is("frame", 4, 3)) {
    to.frames.push_back({time(0), record.number(1), record.word(0), record.word(1), record.word(2),
                         record.number(2), record.word(3), std::nullopt});
  } else if (record.is("body", 0, 2) && record.number(0) < to.frames.size()) {
    to.frames[record.number(0)].size += record.number(1);
  } else if (record.is("released", 0, 2) && record.number(0) < to.frames.size()) {
    to.frames[record.number(0)].released = time(1);
  } else if (record.is("armed", 2, 1)) {
    to.windows.push_back({record.word(0), record.word(1), time(0), std::nullopt});
  } else if (record.is("disarmed", 0, 2) && record.number(0) < to.windows.size()) {
    to.windows[record.number(0)].closed = time(1);
  } else if (record.is("gap", 0, 1)) {
    to.gaps.push_back(time(0));
  } else {
    return false;
  }
  return true;
}

std::optional<ProxyTimeline> read_proxy(const fs::path& file) {
  std::error_code unreadable;
  if (fs::file_size(file, unreadable) > max_file_size || unreadable) return std::nullopt;
  ProxyTimeline proxy;
  try {
    read_records(file, timeline_format, [&](RecordLine& record) { return add_record(record, proxy); });
  } catch (const Error&) {
    return std::nullopt;
  }
  if (proxy.frames.empty() && proxy.windows.empty()) return std::nullopt;
  return proxy;
}

microseconds start_of(const ProxyTimeline& proxy) {
  return std::min(proxy.frames.empty() ? microseconds::max() : proxy.frames.front().time,
                  proxy.windows.empty() ? microseconds::max() : proxy.windows.front().opened);
}

void keep_first(ProxyTimeline& proxy, size_t frames) {
  if (proxy.frames.size() <= frames) return;
  const microseconds cut = proxy.frames[frames].time;
  proxy.frames.resize(frames);
  std::erase_if(proxy.gaps, [&](microseconds gap) { return gap >= cut; });
  proxy.gaps.push_back(cut);
}

void count_from(microseconds origin, ProxyTimeline& proxy) {
  const auto shift = [&](microseconds& time) { time = std::max(time, origin) - origin; };
  for (TimelineFrame& frame : proxy.frames) {
    shift(frame.time);
    if (frame.released) shift(*frame.released);
  }
  for (TimelineWindow& window : proxy.windows) {
    shift(window.opened);
    if (window.closed) shift(*window.closed);
  }
  for (microseconds& gap : proxy.gaps) shift(gap);
}

}  // namespace

Timeline read_timeline(const fs::path& dir) {
  Timeline timeline;
  for (const fs::path& file : record_files(dir, timeline_format)) {
    auto proxy = read_proxy(file);
    if (!proxy) continue;
    const auto place = std::ranges::upper_bound(timeline, start_of(*proxy), {}, start_of);
    timeline.insert(place, std::move(*proxy));
    if (timeline.size() > max_timeline_proxies) timeline.pop_back();
  }
  if (timeline.empty()) return timeline;

  const microseconds origin = start_of(timeline.front());
  size_t frames = 0;
  for (const ProxyTimeline& proxy : timeline) frames += proxy.frames.size();
  for (ProxyTimeline& proxy : timeline) {
    if (frames > max_timeline_frames) keep_first(proxy, max_timeline_frames / timeline.size());
    count_from(origin, proxy);
  }
  return timeline;
}

TimelineWriter::TimelineWriter(const fs::path& dir, std::string_view proxy)
    : file_(dir, timeline_format), proxy_(proxy) {}

void TimelineWriter::add(const Frame& frame) {
  if (in_gap_) return;
  if (stretch_ == 0) {
    in_gap_ = true;
    return record("gap", {}, {ticks(frame.time)});
  }
  --stretch_;
  kept_.push_back(frame.sequence);
  record("frame", {frame.direction, frame.verb, frame.subject, frame.fate},
         {ticks(frame.time), frame.connection, frame.size});
}

void TimelineWriter::add_body(std::uint64_t sequence, std::uint64_t size) {
  const auto kept = std::ranges::lower_bound(kept_, sequence);
  if (kept == kept_.end() || *kept != sequence || bodies_ == max_amendments) return;
  ++bodies_;
  record("body", {}, {static_cast<std::uint64_t>(kept - kept_.begin()), size});
}

void TimelineWriter::release(std::uint64_t sequence, Time time) {
  const auto kept = std::ranges::lower_bound(kept_, sequence);
  if (kept == kept_.end() || *kept != sequence || releases_ == max_amendments) return;
  ++releases_;
  record("released", {}, {static_cast<std::uint64_t>(kept - kept_.begin()), ticks(time)});
}

void TimelineWriter::open_window(std::string_view rule, std::string_view action, Time time) {
  if (windows_.size() == max_windows) return;
  windows_.emplace_back(rule);
  record("armed", {rule, action}, {ticks(time)});
  begin_stretch();
}

void TimelineWriter::close_window(std::string_view rule, Time time) {
  const auto open = std::ranges::find_if(windows_, [&](const auto& name) { return name == rule; });
  if (open == windows_.end()) return;
  open->reset();
  record("disarmed", {}, {static_cast<std::uint64_t>(open - windows_.begin()), ticks(time)});
  begin_stretch();
}

void TimelineWriter::begin_stretch() {
  stretch_ = std::min(frames_per_stretch, max_frames - kept_.size());
  if (stretch_ > 0) in_gap_ = false;
}

void TimelineWriter::record(std::string_view kind, std::initializer_list<std::string_view> words,
                            std::initializer_list<std::uint64_t> numbers) {
  append_field(unwritten_, kind);
  for (const std::string_view word : words) append_field(unwritten_, shortened(word, max_field));
  for (const std::uint64_t number : numbers) append_field(unwritten_, std::to_string(number));
  unwritten_.back() = '\n';
}

void TimelineWriter::flush() {
  if (unwritten_.empty()) return;
  const std::string records = std::exchange(unwritten_, "");
  if (file_.exists()) return file_.append(records);
  record("proxy", {proxy_}, {});
  file_.replace(std::exchange(unwritten_, "") + records);
}

}  // namespace reproof
