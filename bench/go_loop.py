"""Grades the mutants of a scan's report as Go's mutation tools do: it edits a file and runs `go test`.

Usage, in the module: go_loop.py REPORT JOBS SHARDS. It takes every SHARDSth mutant, and prints JSON.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any


def grade(cell: dict[str, Any], copy: Path) -> str:
    edit = cell["edits"][0]
    file = copy / edit["file"]
    original = file.read_text("utf-8")
    file.write_text(original.replace(edit["find"], edit["replace"]), "utf-8")
    done = subprocess.run(["go", "test", "-vet=off", "-count=1", "-failfast", "-timeout=2s", "."],
                          cwd=file.parent, capture_output=True, text=True, errors="replace")
    file.write_text(original, "utf-8")
    if "[build failed]" in done.stdout:
        return "not viable"
    if "test timed out" in done.stdout:
        return "timed out"
    return "lived" if done.returncode == 0 else "killed"


def work(cells: list[dict[str, Any]]) -> dict[str, str]:
    # Go's cache goes by folder too, so a new one holds nothing of an earlier round.
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(os.getcwd(), Path(folder, "copy"), ignore=shutil.ignore_patterns(".*")))
        return {cell["id"]: grade(cell, copy) for cell in cells}


def main() -> None:
    jobs, shards = int(sys.argv[2]), int(sys.argv[3])
    cells = json.loads(Path(sys.argv[1]).read_text("utf-8"))["cells"][::shards]
    with ThreadPoolExecutor(jobs) as pool:
        shares = pool.map(work, [cells[worker::jobs] for worker in range(jobs)])
        print(json.dumps({name: verdict for share in shares for name, verdict in share.items()}))


main()
