from __future__ import annotations

import base64

from .types import Reason, Status


class JevhostError(Exception):
    """Why a call did not pass. Nothing in it holds a secret."""

    def __init__(
        self,
        message: str,
        status: Status | None = None,
        reason: Reason | None = None,
        explanation: str = "",
        snapshot: str | None = None,
        screenshot: str | None = None,
    ) -> None:
        super().__init__(f"{message}\n\n{explanation}" if explanation else message)
        self.status = status
        """None for bad input, with which nothing ran."""
        self.reason = reason
        self.explanation = explanation
        """What was decided, and why. The message ends with it."""
        self.snapshot = snapshot
        """The page as a judge sees it."""
        self.screenshot = base64.b64decode(screenshot) if screenshot else None
        """A PNG, with secrets and private values covered."""


class JevhostWarning(UserWarning):
    """Something that the operator should know. Each is given once."""
