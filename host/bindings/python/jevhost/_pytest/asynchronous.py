from collections.abc import AsyncIterator

import pytest
import pytest_asyncio
from playwright.async_api import Page

from .._jev import AsyncJev, attach
from ..types import Options
from . import PASSED


@pytest_asyncio.fixture(loop_scope="session")
async def jev(page: Page, request: pytest.FixtureRequest, _jev_all_options: Options) -> AsyncIterator[AsyncJev]:
    """jevhost, attached to `page`."""
    attached = await attach(page, **_jev_all_options)
    yield attached
    await attached.close(passed=request.node.stash.get(PASSED, False))
