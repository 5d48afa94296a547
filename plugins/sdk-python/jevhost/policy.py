from collections.abc import Mapping, Sequence

from .replies import Completion, Edit, Grade, Label, Response, Review, Verdict
from .subjects import Dialog, Draft, Evidence, Intent, Pair, Task


class Policy:
    """Write the methods that you need, and export their interfaces in wit/world.wit.

    The operator's settings are the keyword arguments of `__init__`, and an exception there refuses them at load.
    Each call runs on a fresh instance of the whole interpreter. Import modules at the top of the file only.
    """

    name: str
    version: str
    description: str = ""
    grants: Sequence[str] = ()
    """Grants that it wants beyond those of its exports, for `jevhost policy inspect` to explain."""
    reviews_requests: bool = False
    """Whether `review` also wants each writing request, before it leaves."""
    request_fields: Sequence[str] = ()
    """The hidden fields and query keys of requests that `review` wants. It needs the grant `request-fields`."""
    time_zone: str | None = None
    """A zone such as `Europe/Oslo` or `UTC`, if it wants `task.now`."""
    settings_schema: Mapping[str, object] | None = None
    """A JSON Schema of its settings, by which the host tells a wrong one at its line. Set it on the class."""
    vocabularies: Sequence[str] = ()
    """The named vocabularies whose options `revise` supplies."""

    def review(self, intent: Intent, task: Task) -> Review:
        """`guard`: reviews what the host is about to do, or to report as a success."""
        raise NotImplementedError("it exports `guard` but does not define `review`")

    def revise(self, draft: Draft, task: Task) -> Edit | None:
        """`vocabulary`: changes a draft before it is decided."""
        raise NotImplementedError("it exports `vocabulary` but does not define `revise`")

    def labels(self) -> Sequence[Label]:
        """`labels`: names what the page leaves nameless. It is called once, at load."""
        raise NotImplementedError("it exports `labels` but does not define `labels`")

    def decide(self, draft: Draft, task: Task) -> Verdict | None:
        """`decider`: gives the verdict on a draft, or leaves it to the next policy."""
        raise NotImplementedError("it exports `decider` but does not define `decide`")

    def assess(self, evidence: Evidence, task: Task) -> Completion | None:
        """`completion`: reads the evidence after a goal's save."""
        raise NotImplementedError("it exports `completion` but does not define `assess`")

    def respond(self, dialog: Dialog, task: Task) -> Response | None:
        """`dialogs`: answers a native dialog, or clears one in the page."""
        raise NotImplementedError("it exports `dialogs` but does not define `respond`")

    def grade(self, pair: Pair, task: Task) -> Grade | None:
        """`grader`: whether what a policy proposed is as good as what was done."""
        raise NotImplementedError("it exports `grader` but does not define `grade`")
