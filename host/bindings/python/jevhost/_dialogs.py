"""Playwright dismisses a dialog that nobody listens for. During a call the step and its policies answer it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

from ._playwright import start


class Hold:
    def __init__(self) -> None:
        self.calls = 0
        self.dialogs: list[Any] = []

    def listen(self, dialog: Any) -> None:
        self.dialogs.append(dialog)


_holds: WeakKeyDictionary[Any, Hold] = WeakKeyDictionary()


@contextlib.contextmanager
def holding_dialogs(context: Any) -> Iterator[None]:
    hold = _holds.setdefault(context, Hold())
    if hold.calls == 0:
        context.on("dialog", hold.listen)
    hold.calls += 1
    try:
        yield
    finally:
        hold.calls -= 1
        if hold.calls == 0:
            context.remove_listener("dialog", hold.listen)
            # One that is still open is another page's. It gets what Playwright would have done.
            for dialog in hold.dialogs:
                start(dialog.accept if dialog.type == "beforeunload" else dialog.dismiss)
            hold.dialogs.clear()
