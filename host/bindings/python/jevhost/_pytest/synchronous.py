from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

from .._jev import Jev, attach
from ..types import Options
from . import PASSED

if TYPE_CHECKING:
    from playwright.sync_api import Page


@pytest.fixture
def jev(page: Page, request: pytest.FixtureRequest, _jev_all_options: Options) -> Iterator[Jev]:
    """jevhost, attached to `page`."""
    attached = attach(page, **_jev_all_options)
    yield attached
    attached.close(passed=request.node.stash.get(PASSED, False))
