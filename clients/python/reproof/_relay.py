"""Starting a relay, and the routes that are not one proxy's."""

from __future__ import annotations

import json
import os
import subprocess
from typing import Any, Iterable, Literal, Mapping

from ._api import RelayError, Route
from ._proxy import Proxy

Protocol = Literal["nats", "mongodb", "redis", "postgres", "http", "lines", "raw"]


class Control:
    """The API of one `reproof relay`, which may have many proxies. `address` is its `--control`."""

    def __init__(self, address: str) -> None:
        self.address = address
        self._root = Route(address)

    def create_proxy(
        self,
        protocol: Protocol,
        upstream: str,
        *,
        name: str = "default",
        listen: str | None = None,
        enabled: bool = True,
        direct_clients: bool = False,
    ) -> Proxy:
        body: dict[str, object] = {"protocol": protocol, "upstream": upstream, "name": name, "listen": listen}
        body.update(enabled=enabled, directClients=direct_clients)
        return Proxy(self._root, self._root.at("proxies").call("POST", body))

    def populate(self, proxies: Iterable[Mapping[str, Any]]) -> list[Proxy]:
        """Takes the API's own fields. Leaves equal proxies alone, and replaces those that differ."""
        answer = self._root.at("populate").call("POST", [dict(proxy) for proxy in proxies])
        return [Proxy(self._root, state) for state in answer["proxies"]]

    def proxy(self, name: str = "default") -> Proxy:
        return Proxy(self._root, self._root.at("proxies", name).call("GET"))

    def proxies(self) -> list[Proxy]:
        return [Proxy(self._root, state) for state in self._root.at("proxies").call("GET").values()]

    def reset(self) -> None:
        """Enables all proxies and removes all toxics. Rules stay."""
        self._root.at("reset").call("POST")

    def version(self) -> str:
        """That of the Toxiproxy API."""
        return str(self._root.at("version").call("GET")["version"])


class Relay(Proxy):
    """A relay with one proxy. It ends at `stop()`, with its `with` block, or with this process."""

    def __init__(self, process: subprocess.Popen[bytes], control: Control, proxy: Proxy) -> None:
        super().__init__(Route(control.address), {"name": proxy.name, "listen": proxy.address})
        self.control = control
        self._process = process

    def stop(self) -> None:
        _stop(self._process)

    def __enter__(self) -> Relay:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def _stop(process: subprocess.Popen[bytes]) -> None:
    with process:
        process.terminate()


def _default_program() -> str:
    """The wheel's own, since a virtual environment is often used without being on PATH."""
    # It is slow to import, and pytest loads this package in every run.
    from importlib import metadata

    try:
        files = metadata.files("reproof") or []
    except metadata.PackageNotFoundError:
        files = []
    programs = (str(file.locate()) for file in files if file.name == "reproof")
    return next(filter(os.path.isfile, programs), "reproof")


def start_relay(
    protocol: Protocol,
    upstream: str,
    *,
    name: str = "default",
    listen: str | None = None,
    direct_clients: bool = False,
    program: str | None = None,
) -> Relay:
    """Starts a relay in front of the server at `upstream`, which is HOST:PORT.

    `program` is the path of reproof: by default the one in this package, or else the one on PATH.
    """
    program = program or _default_program()
    # Its input closes when this process ends, even by SIGKILL.
    command = [program, "relay", "--control", "127.0.0.1:0", "--watch-stdin"]
    try:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    except OSError as error:
        raise RelayError(f"cannot start {program}: {error.strerror}") from None
    try:
        ready = process.stdout.readline() if process.stdout else b""
        if not ready:
            raise RelayError(f"{program} ended before its relay was ready")
        control = Control(json.loads(ready)["control"])
        proxy = control.create_proxy(
            protocol, upstream, name=name, listen=listen, direct_clients=direct_clients
        )
    except BaseException:
        _stop(process)
        raise
    return Relay(process, control, proxy)
