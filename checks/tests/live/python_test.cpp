#include "checks/tests/live/table.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

const std::string library = R"(import time
calls = []
def admit(n): return n != 0 and n <= 10
def work(): pass  # work
def connect(): pass  # connect
def prepare(): pass  # prepare
def tidy(): pass  # tidy
def steady(): return True  # steady
# top
)";

const Files pytest_project{{"lib.py", library}, {"test_limit.py", R"(import pytest, lib
def test_limit(): assert not lib.admit(11), "eleven is refused"
def test_limit_zero(): assert not lib.admit(0)
@pytest.mark.parametrize("n", [12, 120], ids=["a [b] c", "far above"])
def test_refuses(n): assert not lib.admit(n)
@pytest.mark.xfail
def test_some_day(): assert lib.admit(50)
@pytest.mark.timeout(1)
def test_finishes(): lib.work()
@pytest.fixture
def store():
    lib.connect()
    yield
    lib.tidy()
def test_reads(store): pass
@pytest.mark.flaky(reruns=2)
def test_holds(): assert lib.steady()
def test_each_size(subtests):
    for n in (13, 14):
        with subtests.test(n=n): assert not lib.admit(n)
)"}};

const Files unittest_project{
    {"src/lib.py", library}, {"src/broken.py", "1 / 0\n"}, {"test_a.py", R"(import unittest, lib
class Guard(unittest.TestCase):
    def test_limit(self):
        """Eleven is too many."""
        self.assertEqual(lib.admit(11), False, "eleven is refused")
    def test_limit_zero(self): self.assertFalse(lib.admit(0))
    def test_each_size(self):
        for n in (13, 14):
            with self.subTest(n=n): self.assertFalse(lib.admit(n))
    @unittest.expectedFailure
    def test_some_day(self): self.assertTrue(lib.admit(50))
class Store(unittest.TestCase):
    @classmethod
    def setUpClass(cls): lib.connect()
    def setUp(self): lib.prepare()
    def tearDown(self): lib.tidy()
    def test_reads(self): lib.work()
)"}};

const Row kills{"n <= 10", "n <= 11", "test_limit", "KILLED", "eleven is refused"};
const Row longer_name{"n != 0 and ", "", "test_limit", "WRONG-RED"};
const Row failed_setup{"pass  # connect", "raise RuntimeError('no store')", "test_reads", "WRONG-RED",
                       "no store"};
const Row failed_teardown{"pass  # tidy", "assert False", "test_reads", "WRONG-RED", "hook"};
const Row times_out{"pass  # work", "time.sleep(5)", "test_finishes", "INCONCLUSIVE timeout"};

Rows with_shared_rows(Rows rows) {
  rows.insert(rows.end(), {kills,
                           longer_name,
                           failed_setup,
                           failed_teardown,
                           {"n <= 10", "n <= 11", "eleven is refused", "KILLED"},
                           {"n <= 10", "(n <= 10 or n == 14)", "test_each_size", "KILLED"},
                           {"n <= 10", "n <= 11", "test_some_day", "ERROR skipped"},
                           {"# top", "1 / 0", "test_limit", "INCONCLUSIVE unfinished"}});
  return rows;
}

}  // namespace

TEST_CASE("pytest") {
  if (!have_file(frameworks_prefix() / "bin/pytest")) return;
  const std::string command =
      (frameworks_prefix() / "bin/python").string() + " -B -m pytest -p no:cacheprovider ";
  check_rows(pytest_project, "lib.py", command + "-q",
             with_shared_rows({times_out,
                               {"n <= 10", "(n <= 10 or n == 12)", "test_refuses[a [b] c]", "KILLED"},
                               {"n <= 10", "(n <= 10 or n == 120)", "test_refuses[a [b] c]", "WRONG-RED"},
                               {"n <= 10", "(n <= 10 or n == 120)", "test_refuses", "KILLED"},
                               {"True  # steady", "calls.append(1) or len(calls) > 1\nadmit = bool",
                                "test_holds", "WRONG-RED"}}));
  for (const char* flags : {"-v --tb=line", "-n 1"})
    check_rows(pytest_project, "lib.py", command + flags, {kills, times_out, failed_setup});
}

TEST_CASE("unittest, under its own runner and under pytest") {
  if (!have({"python3", "pytest"})) return;
  const Rows rows =
      with_shared_rows({{"pass  # prepare", "assert False", "test_reads", "WRONG-RED", "hook"},
                        {"pass  # work", "import broken", "test_reads", "INCONCLUSIVE unfinished"},
                        {"pass  # work", "import gone", "test_reads", "INCONCLUSIVE unfinished"},
                        {"pass  # work", "raise MemoryError", "test_reads", "INCONCLUSIVE memory"}});
  check_rows(unittest_project, "src/lib.py", "PYTHONPATH=src python3 -B -m unittest", rows);
  check_rows(unittest_project, "src/lib.py",
             "PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=src pytest -p no:cacheprovider",
             {kills, longer_name, rows.front(), failed_teardown});
}

TEST_CASE("results come through a script that sets PYTHONPATH, and the project's sitecustomize still runs") {
  if (!have({"python3"})) return;
  Files files = unittest_project;
  files["run.sh"] = "export PYTHONPATH=src\npython3 -B -m unittest -v\n";
  files["src/sitecustomize.py"] = "import builtins\nbuiltins.is_custom = True\n";
  files["src/lib.py"] += "assert is_custom\n";
  check_rows(files, "src/lib.py", "sh run.sh",
             {kills, longer_name, {"pass  # prepare", "assert False", "test_reads", "WRONG-RED", "hook"}});
}
