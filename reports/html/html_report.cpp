#include "reports/html/html_report.hpp"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <map>

#include "reports/cut_wording.hpp"
#include "reports/formats/json_report.hpp"

namespace reproof {

namespace embedded {
std::string_view html_page();
std::string_view html_script();
std::string_view html_style();
}  // namespace embedded

namespace {

/// How a Content-Security-Policy names the one inline script or style that it allows.
std::string policy_hash(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (EVP_Digest(text.data(), text.size(), digest.data(), nullptr, EVP_sha256(), nullptr) != 1)
    throw Error("cannot compute a SHA-256 digest");
  std::array<unsigned char, 2 * digest.size()> base64{};
  const int size = EVP_EncodeBlock(base64.data(), digest.data(), digest.size());
  return "sha256-" + std::string(base64.begin(), base64.begin() + size);
}

/// The same JSON without its indentation, and without a `<` that could end a script element or open a
/// comment. Raw line ends lie only outside its strings, and `<` only inside them.
std::string embeddable(std::string_view json) {
  std::string text;
  text.reserve(json.size());
  bool indenting = false;
  for (const char c : json) {
    indenting = c == '\n' || (indenting && c == ' ');
    if (c == '<') {
      text += "\\u003c";
    } else if (!indenting) {
      text += c;
    }
  }
  return text;
}

}  // namespace

std::string render_html(const Report& report) {
  const std::map<std::string_view, std::string> parts{{"script-hash", policy_hash(embedded::html_script())},
                                                      {"style-hash", policy_hash(embedded::html_style())},
                                                      {"style", std::string(embedded::html_style())},
                                                      {"script", std::string(embedded::html_script())},
                                                      {"cut", std::string(describe(report.cut))},
                                                      {"report", embeddable(render_json(report))}};
  // One pass over the template, so that nothing in a part is taken for a placeholder.
  std::string page;
  std::string_view rest = embedded::html_page();
  for (size_t open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
    const size_t close = rest.find("}}", open);
    page.append(rest.substr(0, open)).append(parts.at(rest.substr(open + 2, close - open - 2)));
    rest.remove_prefix(close + 2);
  }
  return page.append(rest);
}

}  // namespace reproof
