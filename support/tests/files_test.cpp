#include "support/files.hpp"

#include "support/temp_dir.hpp"
#include "testing/catch.hpp"

using namespace reproof;

TEST_CASE("a replaced file holds the new bytes and leaves no draft") {
  const TempDir folder;
  const std::string bytes("a\0b", 3);
  write_file(folder.path() / "deep/file", "old");
  replace_file(folder.path() / "deep/file", bytes, Durability::Synced);
  CHECK(read_file(folder.path() / "deep/file") == bytes);
  CHECK(std::distance(fs::directory_iterator(folder.path() / "deep"), {}) == 1);
}

TEST_CASE("a failed replacement names the file and leaves no draft") {
  const TempDir folder;
  fs::create_directory(folder.path() / "taken");
  CHECK_THROWS_WITH(replace_file(folder.path() / "taken", "x"), Has("taken: Is a directory"));
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("reading a missing file names it and the cause") {
  CHECK_THROWS_WITH(read_file("/absent/file"), Has("/absent/file: No such file"));
  CHECK_FALSE(try_read_file("/absent/file"));
}

TEST_CASE("removing a tree enters locked folders but not links") {
  const TempDir folder;
  write_file(folder.path() / "kept/file", "x");
  write_file(folder.path() / "tree/locked/file", "x");
  fs::create_directory_symlink(folder.path() / "kept", folder.path() / "tree/link");
  fs::permissions(folder.path() / "tree/locked", fs::perms::none);
  CHECK(remove_tree(folder.path() / "tree"));
  CHECK_FALSE(fs::exists(folder.path() / "tree"));
  CHECK(fs::exists(folder.path() / "kept/file"));
}

TEST_CASE("containment compares whole names") {
  CHECK(is_within("/a/b/c", "/a/b"));
  CHECK(is_within("/a/b", "/a/b"));
  CHECK_FALSE(is_within("/a/bc", "/a/b"));
  CHECK_FALSE(is_within("/a/b/../c", "/a/b"));
}
