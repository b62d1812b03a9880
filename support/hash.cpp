#include "support/hash.hpp"

// The EVP interface would load providers and a configuration file at every start.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>
#include <sys/random.h>

#include "support/error.hpp"

namespace reproof {
namespace {

std::string to_hex(const std::vector<unsigned char>& bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  for (const unsigned char byte : bytes) {
    hex += digits[byte >> 4];
    hex += digits[byte & 15];
  }
  return hex;
}

}  // namespace

std::string sha256(std::string_view bytes) {
  SHA256_CTX context;
  std::vector<unsigned char> digest(SHA256_DIGEST_LENGTH);
  SHA256_Init(&context);
  SHA256_Update(&context, bytes.data(), bytes.size());
  SHA256_Final(digest.data(), &context);
  return to_hex(digest);
}

std::string sha256_of_fields(const std::vector<std::string_view>& fields) {
  std::string joined;
  for (const std::string_view field : fields)
    joined.append(std::to_string(field.size())).append(":").append(field);
  return sha256(joined);
}

std::string random_hex(size_t bytes) {
  std::vector<unsigned char> random(bytes);
  if (::getentropy(random.data(), bytes) != 0) throw_errno("cannot get random bytes");
  return to_hex(random);
}

std::string digest_of(const std::map<std::string, std::string>& values) {
  std::vector<std::string_view> fields;
  for (const auto& [name, value] : values) fields.insert(fields.end(), {name, value});
  return sha256_of_fields(fields);
}

}  // namespace reproof
