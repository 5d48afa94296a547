"""The conftest.py of a user who has the system's Chromium."""

import os
from typing import Any

import pytest


@pytest.fixture(scope="session")
def browser_type_launch_args() -> dict[str, Any]:
    return {"executable_path": os.environ["CHROMIUM"]}


@pytest.fixture(scope="session")
def browser_context_args() -> dict[str, Any]:
    return {"base_url": os.environ["SHOP"]}
