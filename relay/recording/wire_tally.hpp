#pragma once
// Wire evidence: relays write tallies of the frames in each rule's window, and the runner reads them.
// docs/relay-wire.md describes the files.

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "relay/recording/record_file.hpp"

namespace reproof {

/// The environment variable that names the folder.
inline constexpr const char* wire_dir_variable = "REPROOF_WIRE_DIR";

struct WireTally {
  std::string proxy;
  std::string rule;
  std::string direction;
  std::string verb;
  std::string subject;
  std::uint64_t frames = 0;

  bool operator==(const WireTally&) const = default;
};

/// All the times that a rule of one name was armed on a proxy of one name.
struct WireWindow {
  std::string proxy;
  std::string rule;
  /// How many times it was armed.
  std::uint64_t armed = 0;
  /// Why its tallies may be too low: "unframed", "paused" or "overflow". Empty if they are exact.
  std::string unreliable;

  bool operator==(const WireWindow&) const = default;
};

/// Both read every file in the folder, sum per key and sort by key. A missing folder is empty, and a torn
/// last line is ignored. They throw an Error for a damaged file or one of another version.
std::vector<WireTally> read_wire_tallies(const std::filesystem::path& dir);
/// Windows that saw no frame are listed too.
std::vector<WireWindow> read_wire_windows(const std::filesystem::path& dir);

/// Writes one proxy's tallies to a file of its own, which the first flush creates. Not thread-safe.
class WireWriter {
 public:
  /// A window past `max_windows` names is left out. One that meets more keys than these bounds allow is
  /// marked "overflow". Longer verbs and subjects are cut, and end in a digest of the whole.
  static constexpr size_t max_windows = 4096;
  static constexpr size_t max_keys_per_window = 2048;
  static constexpr size_t max_keys = 16384;
  static constexpr size_t max_field = 256;

  using WindowId = size_t;

  WireWriter(const std::filesystem::path& dir, std::string_view proxy);

  std::optional<WindowId> open_window(std::string_view rule);
  void count(WindowId window, std::string_view direction, std::string_view verb, std::string_view subject);
  void mark_unreliable(WindowId window, std::string_view reason);

  /// Appends what is new. It fails as a RecordFile does.
  void flush();

 private:
  struct Count {
    std::uint64_t total = 0;
    std::uint64_t written = 0;
  };
  /// By the text of a record up to its number.
  using Records = std::map<std::string, Count>;
  struct Window {
    /// "proxy\trule\t".
    std::string fields;
    size_t keys = 0;
    bool unreliable = false;
  };

  void add_one(Records::iterator record);

  RecordFile file_;
  std::string proxy_;
  size_t file_size_ = 0;
  size_t rewrite_at_ = 0;
  size_t keys_ = 0;
  std::vector<Window> windows_;
  Records records_;
  std::vector<Records::iterator> unwritten_;
  std::string scratch_;
};

}  // namespace reproof
