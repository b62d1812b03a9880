#include "runner/supervisor/undo_log.hpp"

#include "support/process.hpp"
#include "support/temp_dir.hpp"
#include "testing/catch.hpp"

using namespace reproof;

TEST_CASE("a program is put back while it runs") {
  const TempDir base;
  const fs::path program = base.path() / "program";
  write_file(program, "old");
  UndoLog(base.path() / "log", base.path()).save(program);
  fs::copy_file(find_program("sh").value(), program, fs::copy_options::overwrite_existing);
  const Pipe input = make_pipe();
  const Process running({.argv = {program}}, {.input = input.read.get()});
  CHECK(roll_back(base.path() / "log", base.path()).put_back == 1);
  CHECK(read_file(program) == "old");
}

TEST_CASE("version 1 of the undo log is read up to a record that was cut short") {
  const TempDir base;
  write_file(base.path() / "new", "x");
  write_file(base.path() / "kept", "x");
  write_file(base.path() / "log/index",
             "reproof undo 1\n3:new\n1:0\n1:0\n1:0\n1:0\n1:0\n1:0\n0:\n4:kept\n1:0\n");
  CHECK(roll_back(base.path() / "log", base.path()).put_back == 1);
  CHECK_FALSE(fs::exists(base.path() / "new"));
  CHECK(fs::exists(base.path() / "kept"));
}
