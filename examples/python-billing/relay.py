"""Drives `reproof relay` over HTTP. It depends on nothing else here, so it can be copied into any project."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import Any
from urllib.parse import quote


class Relay:
    """Each call raises on a refusal, such as a count that cannot be trusted."""

    def __init__(self, listen: str, control: str) -> None:
        host, _, port = listen.rpartition(":")
        self.address = (host, int(port))
        self._control = control

    def arm(self, name: str, action: str, **fields: str | int) -> None:
        self._call("POST", "", json.dumps({"name": name, "action": action, **fields}))

    def wait_for(self, name: str, count: int) -> None:
        self._call("GET", f"/{quote(name, safe='')}?wait={count}&timeoutMs=60000")

    def disarm(self, name: str) -> int:
        """Returns how many frames matched, and releases what the rule held."""
        return int(self._call("DELETE", f"/{quote(name, safe='')}")["matched"])

    def _call(self, method: str, path: str, body: str | None = None) -> Any:
        with closing(HTTPConnection(self._control)) as connection:
            connection.request(method, f"/proxies/default/rules{path}", body)
            response = connection.getresponse()
            text = response.read().decode()
        if response.status >= 300:
            raise RuntimeError(f"the relay refused a call: {text}")
        return json.loads(text)


@contextmanager
def start_relay(protocol: str, upstream: str) -> Iterator[Relay]:
    """Runs a relay in front of the server at `upstream`, which is HOST:PORT."""
    command = ["reproof", "relay", "--protocol", protocol, "--upstream", upstream]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            ready = process.stdout.readline() if process.stdout else b""
            if not ready:
                raise RuntimeError("reproof relay ended before it was ready")
            addresses = json.loads(ready)
            yield Relay(addresses["listen"], addresses["control"])
        finally:
            process.terminate()
