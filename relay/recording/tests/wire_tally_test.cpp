#include "relay/recording/wire_tally.hpp"

#include "support/files.hpp"
#include "support/temp_dir.hpp"
#include "testing/catch.hpp"

using namespace reproof;

namespace {

fs::path only_file(const fs::path& dir) {
  const std::vector<fs::path> files(fs::directory_iterator(dir), fs::directory_iterator{});
  REQUIRE(files.size() == 1);
  return files.front();
}

}  // namespace

TEST_CASE("wire tallies are summed over writers, and any bytes survive") {
  const TempDir dir;
  const std::string odd("a\tb\n%41\0\xff", 9);
  for (int relay = 0; relay < 2; ++relay) {
    WireWriter writer(dir.path() / "new", "broker");
    const auto stall = *writer.open_window("stall");
    writer.open_window("quiet");
    writer.count(stall, "upstream", "PUB", odd);
    writer.flush();
    writer.count(stall, "upstream", "PUB", odd);
    writer.count(stall, "downstream", "PING", "");
    if (relay == 1) writer.mark_unreliable(stall, "paused");
    writer.flush();
  }
  CHECK(read_wire_tallies(dir.path() / "new") ==
        std::vector<WireTally>{{"broker", "stall", "downstream", "PING", "", 2},
                               {"broker", "stall", "upstream", "PUB", odd, 4}});
  CHECK(read_wire_windows(dir.path() / "new") ==
        std::vector<WireWindow>{{"broker", "quiet", 2, ""}, {"broker", "stall", 2, "paused"}});
  CHECK(read_wire_tallies(dir.path() / "absent").empty());
}

TEST_CASE("a torn last line is ignored, and other damage is an error") {
  const TempDir dir;
  const std::string whole = "reproof-wire 1\nframes\tp\tr\tupstream\tv\ts\t3\n";
  write_file(dir.path() / "a.wire", whole + "frames\tp\tr\tupstream\tv\ts\t12");
  write_file(dir.path() / "b.wire", "reproof-wi");
  CHECK(read_wire_tallies(dir.path()) == std::vector<WireTally>{{"p", "r", "upstream", "v", "s", 3}});

  write_file(dir.path() / "a.wire", whole + "frames\tp\n");
  CHECK_THROWS_WITH(read_wire_tallies(dir.path()), Has("a.wire:3: damaged"));
  write_file(dir.path() / "a.wire", "reproof-wire 2\n");
  CHECK_THROWS_WITH(read_wire_windows(dir.path()), Has("another version"));
}

TEST_CASE("a wire file stays small however many frames it counts") {
  const TempDir dir;
  WireWriter writer(dir.path(), "p");
  const auto window = *writer.open_window("r");
  const std::string subject(200, 's');
  for (int n = 0; n < 20'000; ++n) {
    writer.count(window, "upstream", "v", subject);
    writer.flush();
  }
  CHECK(fs::file_size(only_file(dir.path())) < 1'100'000);
  CHECK(read_wire_tallies(dir.path()).at(0).frames == 20'000);
}

TEST_CASE("too many distinct subjects mark only their own window") {
  const TempDir dir;
  WireWriter writer(dir.path(), "p");
  const auto busy = *writer.open_window("busy");
  const auto calm = *writer.open_window("calm");
  for (int n = 0; n < 5000; ++n)
    writer.count(busy, "upstream", "v", std::string(300, 's') + std::to_string(n));
  writer.count(calm, "upstream", "v", "s");
  writer.flush();
  CHECK(read_wire_tallies(dir.path()).size() == WireWriter::max_keys_per_window + 1);
  CHECK(read_wire_windows(dir.path()) ==
        std::vector<WireWindow>{{"p", "busy", 1, "overflow"}, {"p", "calm", 1, ""}});
}

TEST_CASE("a wire folder that cannot be written is reported once") {
  const TempDir dir;
  write_file(dir.path() / "file", "");
  WireWriter writer(dir.path() / "file", "p");
  const auto window = *writer.open_window("r");
  CHECK_THROWS_WITH(writer.flush(), Has("no wire evidence is kept"));
  writer.count(window, "upstream", "v", "s");
  CHECK_NOTHROW(writer.flush());
}
