#pragma once

#include <string_view>

namespace reproof::relay {

/// Where a Redis command has its first key.
struct KeyPlace {
  enum class Kind {
    None,
    /// At `word`; the command's name is word 0.
    Fixed,
    /// After the count of keys at `word`, unless that is 0.
    Counted,
    /// After the word STREAMS.
    Streams,
  };

  Kind kind = Kind::Fixed;
  size_t word = 1;
};

/// `command` is in upper case. One that is not known, such as a module's, has its key first.
KeyPlace key_place(std::string_view command);

/// True if replies stop matching requests one to one after `command`.
bool ends_pairing(std::string_view command);

}  // namespace reproof::relay
