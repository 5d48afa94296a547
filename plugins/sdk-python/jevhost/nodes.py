"""The frozen page. It stays in the host, and a policy looks up what it needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, TypedDict, Unpack

from ._wit import imported


@dataclass(frozen=True)
class Rect:
    """CSS pixels from the top left corner of the page."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Place:
    """A row, card or container around a node."""

    role: str
    """Its role, or `section` for the part of the page under a heading."""
    name: str = ""
    """A container's name, or the texts of a row or card with ` | ` between them."""


@dataclass(frozen=True)
class Node:
    """A control, a run of text, or a container."""

    n: int
    """Its place in page order, from 1."""
    parent: int | None
    role: str
    """An ARIA role, or `text`, `clickable`, `card` or `iframe`."""
    text: str
    """A control's name, a container's own name, or the text itself."""
    value: str | None
    """What a field holds. A private value reads `[input:NAME]`."""
    hint: str | None
    """A placeholder, tooltip or description."""
    input: str | None
    """How a field takes its value: an `<input>`'s type, `textarea`, `select`, `editor` or `segments`."""
    link: str | None
    """Where a link leads, with no query."""
    context: str
    """The row, card, group or form around it, in words."""
    column: str | None
    """The headers above it in its table, joined by spaces."""
    origin: str
    """The origin of its frame."""
    form: int | None
    """The `form` node that owns it."""
    actionable: bool
    state: tuple[str, ...]
    """Words such as `checked`, `empty`, `disabled`, `required` and `submit`.

    `popup` marks a menu, list or dialog that floats open, `alarming` text that is drawn as an error or a warning,
    and `authored` text that a visitor wrote. `popup` and `authored` also hold for all that is inside the node.
    """
    bounds: Rect | None
    places: tuple[Place, ...] = ()
    """The parts of `context`, from the inside out."""
    continues: bool = False
    """It goes on with the sentence of the node before it, which a link splits."""
    given_names: tuple[str, ...] = ()
    """What the labels of policies call it. These also stand first in `hint`."""

    @property
    def label(self) -> str:
        """As a message names it: `button "Save"`."""
        if self.text:
            return f'{self.role} "{self.text}"'
        return f'{self.role} labelled "{self.given_names[0]}"' if self.given_names else self.role

    @classmethod
    def _lift(cls, node: Any) -> Self:
        extras = dict(node.extras)
        own = {name: value for name, value in vars(node).items() if name not in ("extras", "state", "bounds")}
        more: dict[str, Any] = {name: extras.get(name) for name in ("hint", "input", "link")}
        more["places"] = tuple(Place(*value.split(" ", 1)) for key, value in node.extras if key == "place")
        more["given_names"] = tuple(value for key, value in node.extras if key == "given-name")
        more["continues"] = extras.get("continues") == "true"
        return cls(**own, **more, state=tuple(node.state), bounds=node.bounds and Rect(**vars(node.bounds)))


class Query(TypedDict, total=False):
    """Every condition must hold."""

    name: str
    """Its whole text or a given name, ignoring case and spacing. This is indexed, and costs the same on any page."""
    words: list[str]
    """Parts of its text, ignoring case."""
    phrase: str
    """Whole words of a sentence, even one that links split. It finds the sentence's first node."""
    roles: list[str]
    within: Node | int | None
    """A container, or its number."""
    actionable: bool
    skip: int
    limit: int
    """1,000 unless given."""


@dataclass(frozen=True)
class Found:
    nodes: list[Node]
    total: int
    """How many match, whatever the limit."""
    whole: bool
    """False if part of the page was cut, unread or outside the policy's sites: it then proves no count or absence."""


class Nodes:
    """A set of nodes that stays in the host."""

    def __init__(self, pool: int | None) -> None:
        self._pool = pool

    def search(self, **query: Unpack[Query]) -> Found:
        return self._run(query)

    def find(self, **query: Unpack[Query]) -> list[Node]:
        """The matches in page order, up to the limit."""
        return self._run(query).nodes

    def first(self, **query: Unpack[Query]) -> Node | None:
        return next(iter(self._run({**query, "limit": 1}).nodes), None)

    def count(self, **query: Unpack[Query]) -> int:
        return self._run({**query, "limit": 0}).total

    def get(self, n: int) -> Node | None:
        return next(iter(self._run({}, [n]).nodes), None)

    def _run(self, query: Query, ids: Sequence[int] = ()) -> Found:
        # A mistyped condition would otherwise match everything.
        if unknown := query.keys() - Query.__optional_keys__:
            raise TypeError(f"a query has no condition `{unknown.pop()}`")
        host, within = imported("host"), query.get("within")
        extras = [("actionable", "true")] if query.get("actionable") else []
        if "phrase" in query:
            extras.append(("phrase", query["phrase"]))
        found = host.find(
            host.Query(
                pool=self._pool,
                ids=list(ids),
                roles=query.get("roles", []),
                name=query.get("name"),
                words=query.get("words", []),
                within=within.n if isinstance(within, Node) else within,
                offset=query.get("skip", 0),
                limit=query.get("limit", 1000),
                extras=extras,
            )
        )
        return Found([Node._lift(node) for node in found.nodes], found.total, found.whole)


class Page(Nodes):
    @property
    def url(self) -> str:
        """With no query."""
        return str(imported("host").page().url)

    @property
    def title(self) -> str:
        return str(imported("host").page().title)


page = Page(None)
"""The whole page: `page.first(roles=["button"], name="Save")`."""


def follows_instructions() -> bool:
    """False for a judge that reads only a question's subject, as the embedded one does."""
    return bool(imported("host").follows_instructions())


def log(message: object) -> None:
    """Shown with `-v`."""
    imported("host").log(str(message))
