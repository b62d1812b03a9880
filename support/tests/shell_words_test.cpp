#include "support/shell_words.hpp"

#include "support/plain_command.hpp"
#include "testing/catch.hpp"

using namespace reproof;

using Words = std::vector<std::string>;

TEST_CASE("operators end a word only outside quotes") {
  CHECK(shell_words("a;b 'c;d' e\\;f \"g\\\"\" ''", ";") == Words{"a", "b", "c;d", "e;f", "g\"", ""});
  CHECK(shell_words("a;b c\\\nd") == Words{"a;b", "cd"});
  const std::vector<ShellToken> tokens = shell_tokens("a&&b 'c", "&");
  REQUIRE(tokens.size() == 5);
  CHECK(tokens[1].text == "&&");
  CHECK(tokens[1].end == 3);
  CHECK(tokens[4].is_operator);
}

TEST_CASE("only a line that runs one program is plain") {
  const auto command = parse_plain_command("cd 'a; b' && ulimit -v 9; X=1 ./t \"a|b\" \\& ");
  REQUIRE(command);
  CHECK(command->lead == "cd 'a; b' && ulimit -v 9; ");
  CHECK(command->call == "X=1 ./t \"a|b\" \\&");
  CHECK(command->words == Words{"./t", "a|b", "&"});
  CHECK(command->sets_variables);
  for (const char* line : {"./t | tee", "./t > f", "./a && ./b", "./t &", "./t $(x)", "./t `x`", "./t # c",
                           "./t 'x", "./a\n./b", "cd x;", "X=1", ""}) {
    INFO(line);
    CHECK_FALSE(parse_plain_command(line));
  }
}

TEST_CASE("a line that can exit 0 after a failure is known") {
  for (const char* line : {"./a || true", "./a; ./b", "./a | tee", "./a\n./b", "ctest --repeat until-pass:2"})
    CHECK(may_forgive_failures(line));
  for (const char* line : {"./a && ./b", "./a 2>&1", "ulimit -v 9; ./t 'a|b'"})
    CHECK_FALSE(may_forgive_failures(line));
}

TEST_CASE("paths are found in a shell line") {
  ::setenv("SAMPLE_DIR", "/x", 1);
  CHECK(path_words("make O=${SAMPLE_DIR}/o -C../b>log&&'/a b/t' $SAMPLE_DIR/t") ==
        std::vector<std::string>{"/x/o", "../b", "/a b/t", "/x/t"});
}
