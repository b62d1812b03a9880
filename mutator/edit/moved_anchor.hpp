#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "mutator/edit/mutant.hpp"

namespace reproof {

/// Looks for the text of a dead anchor in another layout, without its context, and in other files.
class AnchorSearch {
 public:
  using Listing = std::function<std::vector<std::filesystem::path>()>;

  /// `list` names the files that `sources` can read. It is called once at most, and only for a dead anchor.
  AnchorSearch(Sources& sources, Listing list) : sources_(sources), list_(std::move(list)) {}

  /// Where the guard is now and the keys to write, as one line. Nothing if the anchor is alive or has left no
  /// trace.
  std::optional<std::string> suggest(const Edit& edit);

  /// The lines of `problem`, which `resolve` found with these edits, and then each suggestion. One that is
  /// sure of the place takes over from the guess at the nearest line.
  std::vector<std::string> explain(const std::vector<Edit>& edits, std::string_view problem);

 private:
  struct Place {
    SourceText* source = nullptr;
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  SourceText* text_of(const std::string& file);
  std::vector<std::string> files_like(const std::string& file);
  std::vector<Place> places_of(const std::string& find, const std::vector<std::string>& files);

  Sources& sources_;
  Listing list_;
  std::optional<std::vector<std::filesystem::path>> files_;
  /// Each searched file without its layout.
  std::map<const SourceText*, std::string> squeezed_;
};

}  // namespace reproof
