"""The generated files of the Python binding."""

import json
import keyword
import textwrap

from steps import NOTICE, Method, Schema, about, alternatives, pascal, referred

SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
WIDTH = 110

TYPES_HEAD = '''"""{notice}"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from ._secret import Secret

VERSION = {version}

Input: TypeAlias = "str | int | float | bool | Secret"
'''

STEPS_HEAD = '''"""{notice}"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Unpack, cast

from . import types as api
'''


def identifier(key: str) -> str:
    return f"{key}_" if keyword.iskeyword(key) else key


def docstring(text: str, indent: str) -> str:
    return text and textwrap.fill(f'"""{text}"""', WIDTH, initial_indent=indent, subsequent_indent=indent) + "\n"


class Types:
    """Spells schemas as annotations, and keeps a class for each mapping with known keys."""

    def __init__(self) -> None:
        self.blocks: dict[str, str] = {}

    def of(self, schema: Schema, name: str, prefix: str = "") -> str:
        parts = alternatives(schema)
        words = [json.dumps(one["const"]) for one in parts if "const" in one]
        are_several = sum("properties" in one for one in parts) > 1
        others = [
            self.simple(one, name + (pascal(next(iter(one.get("properties", [""])))) if are_several else ""), prefix)
            for one in parts
            if "const" not in one
        ]
        return " | ".join(dict.fromkeys(([f"Literal[{', '.join(words)}]"] if words else []) + others))

    def simple(self, schema: Schema, name: str, prefix: str) -> str:
        if "$ref" in schema:
            return prefix + referred(schema)
        if "properties" in schema:
            self.add_class(name, schema)
            return prefix + name
        match schema.get("type"):
            case "array":
                return f"Sequence[{self.of(schema.get('items', {}), name, prefix)}]"
            case "object":
                return f"Mapping[str, {self.of(schema.get('additionalProperties', {}), name, prefix)}]"
            case kind:
                return SCALARS.get(kind, "Any")

    def add_class(self, name: str, schema: Schema, base: str = "TypedDict") -> None:
        body = docstring(about(schema), "    ")
        for key, shape in schema["properties"].items():
            kind = self.of(shape, name + pascal(key))
            kind = kind if key in schema.get("required", []) else f"NotRequired[{kind}]"
            body += f"    {identifier(key)}: {kind}\n{docstring(about(shape), '    ')}"
        self.blocks[name] = f"class {name}({base}):\n{body or '    pass'}"

    def define(self, name: str, schema: Schema) -> None:
        if "properties" in schema:
            self.add_class(name, schema)
        else:
            kind = self.of(schema, name + "Of")
            # Quotes let it name what is defined further down.
            is_plain = all("const" in one for one in alternatives(schema))
            self.blocks[name] = f"{name}: TypeAlias = {kind if is_plain else repr(kind)}"


def step_method(types: Types, method: Method, is_async: bool) -> str:
    parameters = ["self"]
    for one in method.parameters:
        kind = types.of(one.schema, pascal(method.name) + pascal(one.name), "api.")
        parameters.append(f"{one.name}: {kind}" if one.is_required else f"{one.name}: {kind} | None = None")
    parameters.append(f"**more: Unpack[api.{method.options_name}]")
    given = ", ".join([*(f'"{one.key}": {one.name}' for one in method.parameters), "**more"])
    returns = types.of(method.returns, "", "api.")
    call = f'{"await " if is_async else ""}self._step("{method.name}", {{{given}}})'
    return (
        f"    {'async ' if is_async else ''}def {identifier(method.name)}({', '.join(parameters)}) -> {returns}:\n"
        f"{docstring(method.about, '        ')}"
        f"        return {call if returns == 'Any' else f'cast({returns}, {call})'}\n"
    )


def files(version: int, definitions: dict[str, Schema], methods: list[Method]) -> tuple[str, str]:
    """The text of types.py, and of _steps.py."""
    types = Types()
    for name, schema in definitions.items():
        types.define(name, schema)
    for method in methods:
        types.add_class(method.options_name, method.options, "StepOptions")
    steps = [STEPS_HEAD.format(notice=NOTICE)]
    for name, is_async in (("Steps", False), ("AsyncSteps", True)):
        steps.append(
            f'class {name}(ABC):\n    """A method for each step of a flow."""\n\n    @abstractmethod\n'
            f"    {'async ' if is_async else ''}def _step(self, name: str, given: Mapping[str, Any]) -> Any: ...\n"
        )
        steps += [step_method(types, method, is_async) for method in methods]
    return "\n".join([TYPES_HEAD.format(notice=NOTICE, version=version), *types.blocks.values()]), "\n".join(steps)
