"""What a policy is given."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from .nodes import Node, Nodes, page


@dataclass(frozen=True)
class Operation:
    """One operation of GraphQL."""

    kind: str
    """`query`, `mutation`, `subscription`, or `persisted` if only the server has its text."""
    name: str | None
    fields: list[str]
    """Its top fields, by their own names and not their aliases."""

    @classmethod
    def _lift(cls, words: str) -> Self:
        kind, name, *fields = words.split(" ")
        return cls(kind, None if name == "-" else name, fields)


@dataclass(frozen=True)
class Request:
    method: str
    """A guard reviews a request that asks for another method twice, once with each."""
    real_method: str
    """What `_method` or a header asks the server to take it for, or else `method`."""
    url: str
    """With no query."""
    fields: list[tuple[str, str]]
    """Redacted. A field that no visible control holds reads `[hidden]`, unless `request_fields` names it."""
    cut: bool
    """It has more fields than are shown."""
    query: list[tuple[str, str]]
    """The keys of the URL's query that `request_fields` names, with their values."""
    graphql: list[Operation]
    """Each of its GraphQL operations."""
    only_reads: bool
    """It is GraphQL, and nothing in it mutates."""
    parsed: bool
    """False for a body that is neither a form nor JSON."""
    status: int | None
    """None until it is answered."""

    @classmethod
    def _lift(cls, request: Any) -> Self:
        extras = request.extras
        return cls(
            method=request.method,
            real_method=dict(extras).get("real-method", request.method),
            url=request.url,
            fields=request.fields,
            cut=("cut", "true") in extras,
            query=[(key.removeprefix("query:"), value) for key, value in extras if key.startswith("query:")],
            graphql=[Operation._lift(value) for key, value in extras if key == "graphql"],
            only_reads=("only-reads", "true") in extras,
            parsed=request.parsed,
            status=request.status,
        )


@dataclass(frozen=True)
class Evidence:
    """What an action did."""

    url_before: str
    appeared: Nodes
    removed: Nodes
    changed: Nodes
    """As they are now."""
    was: Nodes
    """The changed nodes, as they were."""
    requests: list[Request]
    """The writing requests that it caused."""
    alert: str | None
    """What a native dialog said meanwhile."""

    @classmethod
    def _lift(cls, evidence: Any) -> Self:
        pools = {name: Nodes(getattr(evidence, name)) for name in ("appeared", "removed", "changed", "was")}
        requests = [Request._lift(request) for request in evidence.requests]
        return cls(evidence.url_before, **pools, requests=requests, alert=dict(evidence.extras).get("alert"))


@dataclass(frozen=True)
class Input:
    """One of the caller's values. A policy knows its name, and never its text."""

    name: str
    applied: bool
    readback: str
    """`equal`, `different` or `unobserved`, as the host found it after a save."""
    shown_in: list[int]
    """The numbers of the nodes that show it now."""


@dataclass(frozen=True)
class Event:
    """Something that the host has done in this step."""

    operation: str
    target: Node | None
    commit: bool


@dataclass(frozen=True)
class Task:
    """What the caller asked for, and what has come of it so far."""

    step: str
    """The kind of step: `click`, `goal`, ..."""
    instruction: str
    """The caller's sentence."""
    phase: str | None
    """In a goal: `find-inputs`, `bind-inputs`, `inputs-applied` or `readback`."""
    inputs: list[Input]
    history: list[Event]
    """Oldest first."""
    until: bool | None
    """Whether the caller's own condition holds, if there is one."""
    last: Evidence | None
    """What the last action did."""
    now: datetime | None
    """When the decision began, in the policy's `time_zone`, if it has one."""

    @classmethod
    def _lift(cls, task: Any) -> Self:
        inputs = [Input(one.name, one.applied, one.readback, list(one.shown_in)) for one in task.inputs]
        history = [Event(one.operation, one.target and Node._lift(one.target), one.commit) for one in task.history]
        last = task.last and Evidence._lift(task.last)
        now = next((datetime.fromisoformat(value) for key, value in task.extras if key == "now"), None)
        return cls(task.step, task.instruction, task.phase, inputs, history, task.until, last, now)


@dataclass(frozen=True)
class Intent:
    """Something that the host is about to do."""

    kind: str
    """An operation (`click`, `fill`, ...), `navigate`, `request`, `accept-dialog` or `complete`."""
    target: Node | None
    controls: list[Node]
    """The target, the control that it really activates, the option chosen: all that a rule about controls must see."""
    url: str | None
    text: str | None
    """The public value to be written, or a dialog's message."""
    request: Request | None
    commits: bool

    @classmethod
    def _lift(cls, intent: Any) -> Self:
        controls = [Node._lift(node) for node in (intent.target, *intent.related) if node]
        request = intent.request and Request._lift(intent.request)
        return cls(
            intent.kind, intent.target and controls[0], controls, intent.url, intent.text, request, intent.commits
        )


@dataclass(frozen=True)
class Draft:
    """Something to be decided, with the edits of the policies so far already applied."""

    point: str
    """Acting: `target`, `operation`, `bind`, `option`, `action`, `effect`.
    Asserting: `claim`, `branch`, `outcome`, `choose`, `rate`, `extract`. Either: `region`."""
    subject: str
    vocabulary: str | None
    """The vocabulary that the flow named."""
    operation: str | None
    """What will be done to a target: `click`, `fill`, ..."""
    control: Node | None
    """The control whose `effect` is to be decided."""
    candidates: Nodes | None
    """The nodes that are offered."""
    options: dict[str, str]
    """The other options that are offered, by key, with their descriptions."""
    scale: list[str]
    """The levels that are offered, lowest first."""
    scope: int | None
    """The number of the region that the caller named with `within`."""
    instructions: str | None
    hints: list[str]
    threshold: float | None
    must_ask: bool
    """It may not be settled by code."""

    @classmethod
    def _lift(cls, draft: Any) -> Self:
        offer, edit = getattr(draft.shape, "value", None), draft.edit
        pool, extras = getattr(offer, "pool", None), dict(draft.extras)
        return cls(
            point=draft.point,
            subject=edit.subject if edit and edit.subject is not None else draft.subject,
            vocabulary=draft.name,
            operation=extras.get("operation"),
            control=page.get(int(extras["node"])) if "node" in extras else None,
            candidates=None if pool is None else Nodes(pool),
            options={option.key: option.description for option in getattr(offer, "options", [])},
            scale=offer if isinstance(offer, list) else [],
            scope=draft.scope,
            instructions=edit and edit.instructions,
            hints=edit.hints if edit else [],
            threshold=edit and edit.threshold,
            must_ask=bool(edit and edit.must_ask),
        )


@dataclass(frozen=True)
class Dialog:
    kind: str
    """`alert`, `confirm`, `prompt` or `beforeunload`; or, in the page, `modal` or `overlay`."""
    message: str
    controls: list[Node]
    """Those of a dialog in the page."""


@dataclass(frozen=True)
class Pair:
    """What a policy proposed at a decision point, and what was done."""

    point: str
    proposed: str
    actual: str
