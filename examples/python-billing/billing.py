"""Charges orders at a bank that speaks one line at a time."""

import socket

ATTEMPTS = 3


class Billing:
    def __init__(self, host: str, port: int) -> None:
        self._bank = (host, port)

    def charge(self, order: str, cents: int) -> bool:
        """Whether the order is paid for."""
        if cents == 0:
            return True
        for _ in range(ATTEMPTS):
            if self._ask(f"CHARGE {order} {cents}") == "OK":
                return True
            # A charge whose reply was lost may have been made all the same.
            if self._ask(f"STATUS {order}") != "UNPAID":
                break
        return self._ask(f"STATUS {order}") == "PAID"

    def _ask(self, request: str) -> str:
        """The bank's reply, or "" if the connection closed first."""
        with socket.create_connection(self._bank) as connection:
            connection.sendall(f"{request}\n".encode())
            with connection.makefile() as replies:
                return replies.readline().strip()
