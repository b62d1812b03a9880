#include "support/text.hpp"

#include "support/hash.hpp"
#include "support/number.hpp"
#include "support/process.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using Views = std::vector<std::string_view>;

TEST_CASE("lines lose their ends, whichever kind") {
  CHECK(split_lines("a\r\n\nb\n") == Views{"a", "", "b"});
  CHECK(split_lines("a") == Views{"a"});
  CHECK(split_lines("").empty());
  CHECK(split(",a,", ',') == Views{"", "a", ""});
  CHECK(trim(" \t a b\r\n") == "a b");
}

TEST_CASE("the nearest word ignores case") {
  CHECK(edit_distance("kitten", "sitting") == 3);
  CHECK(nearest("EXPECTRED", {"expect", "expectRed", "replace"}) == "expectRed");
  CHECK_FALSE(nearest("a", {}));
}

TEST_CASE("invalid UTF-8 is replaced and valid UTF-8 is kept") {
  CHECK(valid_utf8("é✓🙂") == "é✓🙂");
  CHECK(valid_utf8("a\xFF") == "a\uFFFD");
  CHECK(valid_utf8("\xE2\x9C") == "\uFFFD\uFFFD");
  CHECK(valid_utf8("\xC0\x80") == "\uFFFD\uFFFD");
  CHECK(valid_utf8("\xED\xA0\x80") == "\uFFFD\uFFFD\uFFFD");
}

TEST_CASE("printable text cannot steer a terminal or start a line") {
  CHECK(printable("a\x1b[2J\n\t\xC2\x9B£") == "a\\x1b[2J\\x0a\t\\x9b£");
  CHECK(printable("\xE2\x80\xAE\xE2\x80\xAC\xD8\x9C\xEF\xBF\xBF→ب") == "\\u202e\\u202c\\u061c\\uffff→ب");
}

TEST_CASE("shortening cuts between characters") {
  CHECK(shortened("a✓b", 2) == "a…");
  CHECK(shortened("abc", 3) == "abc");
}

TEST_CASE("a quoted word survives the shell") {
  const std::string word = GENERATE("plain", "", "it's $HOME; `x` \"y\"\n*");
  CHECK(capture(shell("printf '[%s]' " + shell_quote(word))).output == "[" + word + "]");
}

TEST_CASE("numbers are read whole, or from the start of a text") {
  CHECK(whole_number("042") == 42U);
  CHECK(whole_number("ff", 16) == 255U);
  CHECK(whole_number<int>("-3") == -3);
  for (const char* text : {"", "-3", "+3", " 3", "3 ", "3.0", "18446744073709551616"})
    CHECK_FALSE(whole_number(text));
  CHECK(leading_number("12 passed") == 12U);
  CHECK_FALSE(leading_number("passed 12"));
  CHECK_FALSE(leading_number<std::uint16_t>("65536,"));
}

TEST_CASE("hashes") {
  CHECK(sha256("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  CHECK(sha256_of_fields({"ab", "c"}) != sha256_of_fields({"a", "bc"}));
  CHECK(random_hex(8).size() == 16);
  CHECK(random_hex(8) != random_hex(8));
}
