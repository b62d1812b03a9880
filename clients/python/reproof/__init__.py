"""Starts reproof's relay from a test, and counts, holds, drops or delays the frames that cross it."""

from ._api import RelayError, UnreliableCount, WaitTimeout
from ._frames import Frame
from ._proxy import Proxy, Toxic
from ._relay import Control, Relay, start_relay
from ._rule import Count, Rule

__all__ = [
    "Control",
    "Count",
    "Frame",
    "Proxy",
    "Relay",
    "RelayError",
    "Rule",
    "Toxic",
    "UnreliableCount",
    "WaitTimeout",
    "start_relay",
]
