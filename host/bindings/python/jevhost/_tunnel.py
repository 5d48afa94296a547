"""A session with the browser inside Playwright's own connection, so that no debugging port is needed.

Playwright drops the messages of sessions that it did not make. So one session is wrapped in another, and all that the
engine sends and gets travels as text inside that.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from ._error import JevhostError
from ._playwright import call, start

_tabs: WeakKeyDictionary[Any, str] = WeakKeyDictionary()


async def tab_of(page: Any) -> str:
    """A page's id in the DevTools protocol."""
    if page not in _tabs:
        session = await call(page.context.new_cdp_session, page)
        _tabs[page] = (await call(session.send, "Target.getTargetInfo"))["targetInfo"]["targetId"]
        start(session.detach)
    return _tabs[page]


def chromium_of(page: Any) -> Any:
    browser = page.context.browser
    name = browser.browser_type.name if browser else "a page with no Browser"
    if name != "chromium":
        raise JevhostError(f"jevhost drives only Chromium, not {name}")
    return browser


@dataclass
class Tunnel:
    browser: Any
    session: Any
    inner_session: str
    gone: Callable[[], None]
    is_open: bool = True

    @classmethod
    async def open(cls, browser: Any, receive: Callable[[str], None], gone: Callable[[], None]) -> Tunnel:
        session = await call(browser.new_browser_cdp_session)
        target = (await call(session.send, "Target.getTargetInfo"))["targetInfo"]["targetId"]
        inner = await call(session.send, "Target.attachToTarget", {"targetId": target, "flatten": False})
        session.on("Target.receivedMessageFromTarget", lambda event: receive(event["message"]))
        browser.on("disconnected", gone)
        return cls(browser, session, inner["sessionId"], gone)

    def send(self, message: str) -> None:
        wrapped = {"sessionId": self.inner_session, "message": message}
        start(self.session.send, "Target.sendMessageToTarget", wrapped, failed=self.gone)

    async def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self.browser.remove_listener("disconnected", self.gone)
            # The browser may have closed first.
            with contextlib.suppress(Exception):
                await call(self.session.detach)
