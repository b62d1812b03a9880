#pragma once
// The parts of a MongoDB message. Its `content` follows its header.

#include <cstdint>
#include <string_view>

namespace reproof::relay {

inline constexpr size_t mongodb_header_size = 16;

/// From OP_MSG's kind 0 section on, which may follow document sequences (kind 1).
std::string_view body_of_message(std::string_view content);

/// A request that wants no reply, or a reply that another follows.
bool has_more_to_come(std::uint32_t opcode, std::string_view content);

}  // namespace reproof::relay
