#include "mutator/languages/c/parse_cache.hpp"

#include <algorithm>
#include <cstring>
#include <set>
#include <type_traits>

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

/// Moves values to or from bytes that only this very program reads. Structured bindings make a member that is
/// added to a struct and not here a compile error.
class SyntaxCodec {
 public:
  SyntaxCodec() = default;
  explicit SyntaxCodec(std::string_view bytes) : unread_(bytes), is_reading_(true) {}

  void operator()(auto&... values) { (pass(values), ...); }

  std::string written;

 private:
  void pass_bytes(void* bytes, std::size_t size) {
    if (!is_reading_) {
      written.append(static_cast<const char*>(bytes), size);
      return;
    }
    if (size > unread_.size()) throw Error("a kept parse is cut short");
    std::memcpy(bytes, unread_.data(), size);
    unread_.remove_prefix(size);
  }

  template <class T>
    requires std::is_trivially_copyable_v<T>
  void pass(T& value) {
    pass_bytes(&value, sizeof value);
  }

  template <class List>
    requires requires(List list) { list.resize(0); }
  void pass(List& list) {
    std::size_t size = list.size();
    pass(size);
    list.resize(size);
    if constexpr (std::is_trivially_copyable_v<typename List::value_type>) {
      if (size > 0) pass_bytes(list.data(), size * sizeof list[0]);
    } else {
      for (auto& item : list) pass(item);
    }
  }

  template <class Key, class Value>
  void pass(std::map<Key, Value>& map) {
    std::vector<Key> keys;
    keys.reserve(map.size());
    for (const auto& entry : map) keys.push_back(entry.first);
    pass(keys);
    for (const Key& key : keys) pass(map[key]);
  }

  template <class T>
  void pass(std::shared_ptr<const T>& shared) {
    bool is_set = shared != nullptr;
    pass(is_set);
    if (!is_set) return;
    T value = is_reading_ ? T() : *shared;
    pass(value);
    if (is_reading_) shared = std::make_shared<const T>(std::move(value));
  }

  void pass(Source& source) { (*this)(source.file, source.bytes); }

  void pass(Node& node) {
    auto& [kind, range, type, name, is_constant, is_pure, does_not_return, children] = node;
    (*this)(kind, range, type, name, is_constant, is_pure, does_not_return, children);
  }

  void pass(Expansion& expansion) {
    auto& [call, range, may_vary, arguments] = expansion;
    (*this)(call, range, may_vary, arguments);
  }

  void pass(Syntax& syntax) {
    auto& [source, functions, tokens, comments, calls, hints, allocations, expanded, expansions, inactive,
           lines, has_if_init] = syntax;
    (*this)(source, functions, tokens, comments, calls, hints, allocations, expanded, expansions, inactive,
            lines, has_if_init);
  }

  std::string_view unread_;
  bool is_reading_ = false;
};

struct KeptParse {
  /// Of each file that the unit read, by its path.
  std::map<std::string, std::string> digests;
  /// The same files by the names that found them, and what a search for headers found then.
  std::vector<std::string> opened;
  std::string search;
  std::vector<Syntax> views;
};

/// Another program, or another libclang, may see another syntax.
std::string parser_identity() {
  std::error_code unknown;
  const fs::path self = "/proc/self/exe";
  return sha256_of_fields({std::to_string(fs::file_size(self, unknown)),
                           std::to_string(fs::last_write_time(self, unknown).time_since_epoch().count()),
                           describe_libclang()});
}

std::string seal_for(std::string_view payload) {
  return sha256_of_fields({parser_identity(), std::to_string(std::hash<std::string_view>()(payload))});
}

}  // namespace

std::string ParseCache::digest_of_file(const fs::path& file, const WantedSource& wanted) {
  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = digests_.try_emplace(file);
  if (is_new) {
    const auto source = wanted(file);
    known->second = sha256(source ? source->bytes : try_read_file(file).value_or("(gone)"));
  }
  return known->second;
}

std::optional<std::vector<Syntax>> ParseCache::recall(const fs::path& entry, const Unit& unit,
                                                      const WantedSource& wanted) {
  const std::string bytes = try_read_file(entry).value_or("");
  const std::size_t start = bytes.find('\n') + 1;
  const std::string_view payload = std::string_view(bytes).substr(start);
  if (!bytes.starts_with(seal_for(payload))) return std::nullopt;
  KeptParse kept;
  SyntaxCodec codec(payload);
  codec(kept.digests, kept.opened, kept.search, kept.views);
  if (search_.digest(unit, kept.opened) != kept.search) return std::nullopt;
  std::vector<Syntax> views;
  for (const auto& [file, digest] : kept.digests) {
    if (digest_of_file(file, wanted) != digest) return std::nullopt;
    const auto source = wanted(file);
    if (!source) continue;
    const auto view = std::ranges::find_if(
        kept.views, [&](const Syntax& one) { return one.source && one.source->file == source->file; });
    if (view == kept.views.end()) return std::nullopt;
    views.emplace_back(std::move(*view)).source = source;
  }
  return views;
}

std::vector<Syntax> ParseCache::parse(const Unit& unit, const WantedSource& wanted, GuardMacros macros) {
  const std::string name = sha256_of_fields(
      {unit.file.string(), join(unit.arguments, "\n"), std::to_string(static_cast<int>(macros))});
  const fs::path entry = results_dir_ / "parses" / name.substr(0, 32);
  if (auto views = recall(entry, unit, wanted)) return std::move(*views);

  KeptParse kept;
  const auto note_file = [&](const fs::path& file) {
    kept.digests[file] = digest_of_file(file, wanted);
    return wanted(file);
  };
  kept.views = scan::parse(unit, note_file, macros, &kept.opened);
  kept.search = search_.digest(unit, kept.opened);
  SyntaxCodec codec;
  codec(kept.digests, kept.opened, kept.search, kept.views);
  try {
    make_ignored_dir(results_dir_);
    replace_file(entry, seal_for(codec.written) + "\n" + codec.written);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a project may be read-only.
  }
  return std::move(kept.views);
}

}  // namespace reproof::scan
