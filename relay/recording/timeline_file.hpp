#pragma once
// Relays write their first frames to the wire folder, and the runner reads them as a Timeline.
// docs/relay-wire.md describes the files.

#include <filesystem>
#include <string_view>

#include "relay/recording/record_file.hpp"
#include "relay/recording/timeline.hpp"

namespace reproof {

inline constexpr size_t max_timeline_proxies = 32;
inline constexpr size_t max_timeline_frames = 2000;

/// The earliest `max_timeline_proxies` proxies, which share `max_timeline_frames`. A timeline decides
/// nothing, so a file that is damaged or of another version is left out.
Timeline read_timeline(const std::filesystem::path& dir);

/// Writes one proxy's timeline to a file of its own, which the first flush creates. Not thread-safe.
class TimelineWriter {
 public:
  /// The frames kept from the start, and again from each time that a rule is armed or disarmed.
  static constexpr size_t frames_per_stretch = 200;
  static constexpr size_t max_frames = 1000;
  static constexpr size_t max_windows = 100;
  /// For releases, and again for pieces of bodies.
  static constexpr size_t max_amendments = 2000;
  static constexpr size_t max_field = 120;

  /// All processes of a machine share this clock.
  using Time = std::chrono::steady_clock::time_point;

  struct Frame {
    /// Rises from frame to frame.
    std::uint64_t sequence = 0;
    Time time;
    std::uint64_t connection = 0;
    std::string_view direction;
    std::string_view verb;
    std::string_view subject;
    std::uint64_t size = 0;
    std::string_view fate;
  };

  TimelineWriter(const std::filesystem::path& dir, std::string_view proxy);

  /// False while `add` would do nothing.
  [[nodiscard]] bool wants_frames() const { return !in_gap_; }
  void add(const Frame& frame);
  void add_body(std::uint64_t sequence, std::uint64_t size);
  void release(std::uint64_t sequence, Time time);
  void open_window(std::string_view rule, std::string_view action, Time time);
  void close_window(std::string_view rule, Time time);

  /// Appends what is new. It fails as a RecordFile does.
  void flush();

 private:
  void record(std::string_view kind, std::initializer_list<std::string_view> words,
              std::initializer_list<std::uint64_t> numbers);
  void begin_stretch();

  RecordFile file_;
  std::string proxy_;
  bool in_gap_ = false;
  size_t stretch_ = frames_per_stretch;
  size_t bodies_ = 0;
  size_t releases_ = 0;
  /// The sequence numbers of the frames written.
  std::vector<std::uint64_t> kept_;
  /// The rule of each window written, until it closes.
  std::vector<std::optional<std::string>> windows_;
  std::string unwritten_;
};

}  // namespace reproof
