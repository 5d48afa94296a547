"""Drives a page of Playwright's Chromium in plain English. See `attach`."""

from . import types
from ._error import JevhostError, JevhostWarning
from ._jev import AsyncJev, Jev, attach
from ._secret import Secret

__all__ = ["AsyncJev", "Jev", "JevhostError", "JevhostWarning", "Secret", "attach", "types"]
