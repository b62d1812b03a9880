#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace reproof {

/// SHA-256 in lower-case hex.
std::string sha256(std::string_view bytes);

/// SHA-256 of several fields; no two different lists give the same input to the hash.
std::string sha256_of_fields(const std::vector<std::string_view>& fields);

/// `bytes` random bytes in lower-case hex.
std::string random_hex(size_t bytes);

/// One digest for a whole map.
std::string digest_of(const std::map<std::string, std::string>& values);

}  // namespace reproof
