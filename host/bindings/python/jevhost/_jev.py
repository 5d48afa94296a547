"""The public classes, for synchronous and for asynchronous Playwright."""

from __future__ import annotations

from collections.abc import Generator, Mapping
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack, cast, overload

from ._attachment import Attachment
from ._playwright import is_asynchronous, wait
from ._secret import Secret
from ._steps import AsyncSteps, Steps
from .types import Options, StepsReport

if TYPE_CHECKING:
    from playwright import async_api, sync_api


class LocateOptions(TypedDict, total=False):
    within: str
    timeout: str
    threshold: float


class Attached:
    def __init__(self, attachment: Attachment) -> None:
        self._attachment = attachment

    def secret(self, name: str) -> Secret:
        """A secret of the options or of the configuration, to be given to a step in the place of a text."""
        return Secret(name)


class Jev(Attached, Steps):
    """jevhost on one page of synchronous Playwright, with the popups that it opens."""

    def steps(self, yaml: str) -> StepsReport:
        """Runs a list of steps, in YAML as in a flow.

        The text is code: it can read secrets, the environment and files. Never build it from what a page says.
        """
        return cast(StepsReport, wait(self._attachment.page, self._attachment.call({"steps": yaml})))

    def locate(self, target: str, **options: Unpack[LocateOptions]) -> sync_api.Locator:
        """Waits for a target, and gives a Locator of that very element."""
        located = wait(self._attachment.page, self._attachment.locate({"target": target, **options}))
        return cast("sync_api.Locator", located)

    def snapshot(self) -> str:
        """The page as YAML, as a judge sees it."""
        return cast(str, wait(self._attachment.page, self._attachment.call("snapshot")))

    def close(self, *, passed: bool | None = None) -> None:
        """Lets go of the page, which stays open. It raises if a guard has stopped something since the last call."""
        wait(self._attachment.page, self._attachment.close(passed))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        self.close(passed=kind is None)

    def _step(self, name: str, given: Mapping[str, Any]) -> Any:
        __tracebackhide__ = True
        return wait(self._attachment.page, self._attachment.step(name, given))


class AsyncJev(Attached, AsyncSteps):
    """`Jev` for asynchronous Playwright. A call that is cancelled ends after the gesture that it has begun."""

    async def steps(self, yaml: str) -> StepsReport:
        """See `Jev.steps`."""
        return cast(StepsReport, await self._attachment.call({"steps": yaml}))

    async def locate(self, target: str, **options: Unpack[LocateOptions]) -> async_api.Locator:
        """See `Jev.locate`."""
        return cast("async_api.Locator", await self._attachment.locate({"target": target, **options}))

    async def snapshot(self) -> str:
        """See `Jev.snapshot`."""
        return cast(str, await self._attachment.call("snapshot"))

    async def close(self, *, passed: bool | None = None) -> None:
        """See `Jev.close`."""
        await self._attachment.close(passed)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: object, *_: object) -> None:
        await self.close(passed=kind is None)

    async def _step(self, name: str, given: Mapping[str, Any]) -> Any:
        __tracebackhide__ = True
        return await self._attachment.step(name, given)


class Attaching:
    """Gives an `AsyncJev`, by `await` or by `async with`."""

    def __init__(self, page: Any, options: Options) -> None:
        self._page, self._options = page, options

    def __await__(self) -> Generator[Any, None, AsyncJev]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> AsyncJev:
        self._jev = AsyncJev(await Attachment.open(self._page, self._options))
        return self._jev

    async def __aexit__(self, kind: object, *_: object) -> None:
        await self._jev.close(passed=kind is None)


@overload
def attach(page: sync_api.Page, **options: Unpack[Options]) -> Jev: ...
@overload
def attach(page: async_api.Page, **options: Unpack[Options]) -> Attaching: ...
def attach(page: Any, **options: Unpack[Options]) -> Jev | Attaching:
    """Lets jevhost drive a page of Playwright's Chromium, until `close`. The page stays yours to use."""
    if is_asynchronous(page):
        return Attaching(page, options)
    return Jev(wait(page, Attachment.open(page, options)))
