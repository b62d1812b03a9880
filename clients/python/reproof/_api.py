"""Calls to the relay's control API."""

from __future__ import annotations

import json
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import quote


class RelayError(Exception):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        """The HTTP status, if the relay answered."""


class UnreliableCount(RelayError):
    """The rule may have missed frames."""


class WaitTimeout(RelayError):
    """Too few frames came in time."""


@dataclass(frozen=True)
class Route:
    control: str
    path: str = ""

    def at(self, *segments: str) -> Route:
        return Route(self.control, "/".join([self.path, *(quote(each, safe="") for each in segments)]))

    def call(self, method: str, body: object = None, query: str = "") -> Any:
        """The relay takes a field that is None as left out."""
        text = None if body is None else json.dumps(body)
        try:
            # No socket.setdefaulttimeout() may cut a wait short.
            with closing(HTTPConnection(self.control, timeout=None)) as connection:
                connection.request(method, self.path + query, text)
                response = connection.getresponse()
                answer = json.loads(response.read() or "{}")
        except (OSError, HTTPException, ValueError) as error:
            raise RelayError(f"no relay answers at {self.control}: {error}") from None
        if response.status < 300:
            return answer
        message = answer.get("error", f"HTTP {response.status}")
        if response.status == 408:
            raise WaitTimeout(message, response.status)
        # To a POST or a PATCH, 409 says that a name or a port is taken.
        if response.status == 409 and body is None:
            raise UnreliableCount(message, response.status)
        raise RelayError(message, response.status)
