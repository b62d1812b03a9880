#pragma once

#include <filesystem>
#include <vector>

#include "support/field_codec.hpp"

namespace reproof {

/// An overlay on a real folder. Writes go to `upper`.
struct Layer {
  std::filesystem::path target;
  /// A finished layer between the real folder and `upper`. Empty if there is none.
  std::filesystem::path middle;
  std::filesystem::path upper;
  /// An empty folder beside `upper`, for the kernel.
  std::filesystem::path work;
};

/// The world as one trial sees it.
struct View {
  /// They are mounted on top of any that have not been left.
  std::vector<Layer> layers;
  /// Folders and sockets that stay the real ones, although they lie under a layer.
  std::vector<std::filesystem::path> real_paths;
  bool host_network = false;
  /// The last trial's private network will do, if no packet has crossed it.
  bool may_keep_idle_network = false;
  /// Everything but the layers and `real_paths` becomes read-only, for good.
  bool is_read_only = false;
  /// Its processes get ids from this one of `pid_ranges` equal ranges, so that no two workers have the same.
  unsigned pid_range = 0;
  unsigned pid_ranges = 1;
};

void write_view(FieldWriter& fields, const View& view);
View read_view(FieldReader& fields);

enum class Privilege { Administrator, UserNamespace };

/// Makes the next child of this single-threaded process the init of a pid namespace.
Privilege prepare_pid_namespace();

/// The mounts and network of a pid namespace's init.
class Sandbox {
 public:
  explicit Sandbox(Privilege privilege);

  /// A host network is possible only until the first private one, since there is no way back to it.
  void enter(const View& view);
  void leave();

 private:
  void mount_all(const View& view);
  void mount_overlay(const std::filesystem::path& target, const std::string& options);

  Privilege privilege_;
  std::vector<std::filesystem::path> mounted_;
  /// The private network's devices and counters when it was new. Empty if they were not noted.
  std::string new_network_;
  bool is_read_only_ = false;
};

}  // namespace reproof
