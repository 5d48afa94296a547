"""The bindings that componentize-py generates. They exist only inside a component, so they are looked up late."""

from importlib import import_module
from typing import Any


def imported(interface: str) -> Any:
    return import_module(f"wit_world.imports.{interface}")


def exported(interface: str) -> Any:
    return import_module(f"wit_world.exports.{interface}")
