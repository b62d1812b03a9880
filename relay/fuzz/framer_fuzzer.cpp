// One libFuzzer program for each framer, told apart by the program's name. Beyond memory errors, it looks for
// any stream whose frames or bytes depend on how it is split.
//
// An input is a byte that chooses an action, two that give read sizes, and then the turns of client and
// server, with `turn_mark` between them.

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "relay/tests/samples.hpp"
#include "support/files.hpp"

using namespace reproof;
using namespace reproof::relay;

namespace {

constexpr std::string_view turn_mark = "\xfe\xff";
constexpr size_t prefix_size = 3;
constexpr int actions = static_cast<int>(Action::Close) + 1;

Protocol protocol = Protocol::Raw;

test::Script script_of(std::string_view bytes) {
  test::Script script;
  for (size_t end = 0; end != npos; bytes.remove_prefix(end == npos ? 0 : end + turn_mark.size())) {
    end = bytes.find(turn_mark);
    script.push_back({script.size() % 2 == 0 ? Direction::Upstream : Direction::Downstream,
                      std::string(bytes.substr(0, end))});
  }
  return script;
}

std::string input_of(const test::Script& script) {
  std::string input(prefix_size, '\0');
  Direction speaking = Direction::Upstream;
  for (const test::Turn& turn : script) {
    if (std::exchange(speaking, turn.direction) != turn.direction) input += turn_mark;
    input += turn.bytes;
  }
  return input;
}

}  // namespace

/// Seeds the corpus, if the last argument is its folder.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const std::string program = fs::path((*argv)[0]).filename();
  protocol = parse_protocol(program.substr(0, program.find('_')));
  const fs::path corpus = (*argv)[*argc - 1];
  if (fs::is_directory(corpus)) write_file(corpus / "sample", input_of(test::sample_of(protocol).script));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  if (size < prefix_size) return 0;
  const std::string_view turns(reinterpret_cast<const char*>(data) + prefix_size, size - prefix_size);
  const std::string fault =
      test::fault_of_split(protocol, script_of(turns), {data[1] + size_t{1}, data[2] + size_t{1}},
                           static_cast<Action>(data[0] % actions));
  if (fault.empty()) return 0;
  std::fprintf(stderr, "%s\n", fault.c_str());
  std::abort();
}
