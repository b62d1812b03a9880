"""Runs the console blocks of the manual in copies of the examples, and compares what they print.

Usage: guides.py PATH-OF-REPROOF shop|counter

The lines that a page shows must be printed in that order, and `…` stands for any text.
The tutorial needs the checkout's own build, so fixtures/tests/ runs that page.
"""
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PATIENCE_SECONDS = 120

COMMIT = "git add -A && git -c user.name=test -c user.email=test@example.com commit -qm change"
FIX = r"""
sed -i 's/^    return/    if quantity > 100:\n        raise ValueError("too large")\n&/' shop.py
printf 'def test_refuses_bulk():\n    with pytest.raises(ValueError):\n        order(101, 500)\n' \
  >>test_shop.py
"""
# For each example, its pages in order, with what the reader is said to have done before each.
PAGES = {
    "shop": {
        "docs/getting-started.md": f"echo __pycache__ >.gitignore && git init -qb main && {COMMIT}",
        "docs/running.md": "",
        "docs/scan.md": "",
        "docs/ci.md": f"{COMMIT} && sed -i 's/order(6, 5)/order(0, 5)/' test_shop.py",
        "docs/regress.md": f"git checkout -q . && git checkout -qb fix {FIX} {COMMIT}",
    },
    "counter": {"README.md": "", "docs/explore.md": "", "docs/relay.md": ""},
}
NEEDS = {"shop": ["git", "pytest"], "counter": ["redis-server", "redis-cli", "curl"]}
# The pages' ports, for which the test takes free ones.
REDIS_PORT = "6379"
PORTS = [REDIS_PORT, "4301", "4302"]


@dataclass
class Step:
    command: str
    shown: list[str]


def steps_of(page: str) -> list[Step]:
    steps = []
    for block in re.findall(r"^```console\n(.*?)^```", page, flags=re.M | re.S):
        for line in block.splitlines():
            if line.startswith("$ "):
                steps.append(Step(line[2:], []))
            elif line.strip() not in ("", "…"):
                steps[-1].shown.append(line)
    return steps


def first_missing(shown: list[str], output: str) -> str | None:
    printed = iter(output.splitlines())
    for line in shown:
        pattern = ".*".join(map(re.escape, line.split("…")))
        # How many runs a search takes depends on the machine's timing.
        pattern = re.sub(r"after\\ \d+\\ runs", r"after \\d+ runs", pattern)
        if not any(re.fullmatch(pattern, candidate) for candidate in printed):
            return line
    return None


def free_ports() -> dict[str, str]:
    with ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in PORTS]
        numbers = [str(server.getsockname()[1]) for server in servers]
    return dict(zip(PORTS, numbers))


def run(step: Step, project: Path, stack: ExitStack) -> None:
    """A command that ends in `&` runs until the stack is closed, and must only have printed its lines."""
    print("$", step.command, flush=True)
    background = step.command.endswith("&")
    log = Path(stack.enter_context(tempfile.NamedTemporaryFile()).name)
    with log.open("w") as output:
        process = subprocess.Popen(["bash", "-c", "exec " + step.command.rstrip("&")], cwd=project,
                                   stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    stack.callback(process.wait)
    stack.callback(process.terminate)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while process.poll() is None and not (background and not first_missing(step.shown, log.read_text())):
        if time.monotonic() > deadline:
            sys.exit(f"FAIL it is still running, and has printed:\n{log.read_text()}")
        time.sleep(0.05)
    # Exit 1 is a finding, which the shown lines must then tell of.
    if process.returncode not in ((None, 0, 1) if step.shown else (None, 0)):
        sys.exit(f"FAIL exit {process.returncode}:\n{log.read_text()}")
    if missing := first_missing(step.shown, log.read_text()):
        sys.exit(f"FAIL the page shows:\n{missing}\nbut the command printed:\n{log.read_text()}")


def main(reproof: Path, example: str) -> int:
    known = {"docs/tutorial.md"}.union(*PAGES.values())
    for path in CHECKOUT.glob("docs/*.md"):
        if f"docs/{path.name}" not in known and steps_of(path.read_text("utf-8")):
            sys.exit(f"FAIL no test runs the commands of {path}")
    for program in NEEDS[example]:
        if not shutil.which(program):
            print(f"not run: {program} is not on PATH")
            return 1 if os.environ.get("REPROOF_REQUIRE_ALL") == "1" else 77
    os.environ["PATH"] = f"{reproof.absolute().parent}:{os.environ['PATH']}"
    ports = free_ports()
    with ExitStack() as stack:
        project = Path(stack.enter_context(tempfile.TemporaryDirectory())) / example
        shutil.copytree(CHECKOUT / f"examples/python-{example}", project,
                        ignore=shutil.ignore_patterns(".*", "__pycache__", "*.json"))
        if "redis-server" in NEEDS[example]:
            server = f"redis-server --bind 127.0.0.1 --port {ports[REDIS_PORT]} --save '' &"
            run(Step(server, ["…Ready to accept connections…"]), project, stack)
        for name, before in PAGES[example].items():
            subprocess.run(["bash", "-ec", before], cwd=project, check=True)
            page = re.sub("|".join(ports), lambda port: ports[port[0]], (CHECKOUT / name).read_text("utf-8"))
            steps = steps_of(page)
            if not steps:
                sys.exit(f"FAIL {name} shows no command")
            for step in steps:
                run(step, project, stack)
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2]))
