"""Asking the judge. A policy cannot wait: a new question ends the call, and the host calls again with the answer."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from ._wit import imported
from .nodes import Node, Nodes, page

Options = Sequence[str] | Mapping[str, str]


@dataclass(frozen=True)
class Question:
    """With `options` or `nodes` it is a choice, with `scale` a score, and with none of them yes or no."""

    subject: str
    """Stands alone, as the embedded judge reads nothing else: a statement for yes or no, a description for a choice."""
    _: KW_ONLY
    instructions: str | None = None
    """The subject, unless given."""
    options: Options = ()
    """Keys, or keys with their descriptions. A key that starts with `__`, such as `__none__`, chooses nothing."""
    nodes: Nodes | None = None
    """Nodes to choose among, such as a draft's `candidates`. The host describes them."""
    scale: Sequence[str] = ()
    """Levels, lowest first."""
    focus: Sequence[Node] = ()
    """The nodes that the judge must be shown."""
    geometry: bool = False
    """Whether the judge needs their positions."""


@dataclass(frozen=True)
class Answer:
    best: str
    """`yes` or `no`, an option's key, or a level."""
    probabilities: dict[str, float]
    node: Node | None
    """The node that was chosen among `nodes`."""
    cut: bool
    """The judge saw only part of the page, which proves no absence."""

    @property
    def probability(self) -> float:
        """That of `best`."""
        return self.probabilities.get(self.best, 0.0)

    @property
    def yes(self) -> float:
        """The probability of `yes`."""
        return self.probabilities.get("yes", 0.0)


class Unanswered(BaseException):
    """Ends the call. It is no `Exception`, so that a policy's own `except` lets it pass."""

    def __init__(self, questions: list[Any]) -> None:
        super().__init__("`revise` and `__init__` cannot ask the judge")
        self.questions = questions


@dataclass
class Hearing:
    prefix: str = ""
    count: int = 0
    answers: dict[str, Any] = field(default_factory=dict)

    def begin(self, prefix: str, answers: list[Any]) -> None:
        self.prefix, self.count, self.answers = prefix, 0, {answer.id: answer for answer in answers}

    def next_id(self) -> str:
        self.count += 1
        return f"{self.prefix}.{self.count}"


hearing = Hearing()


def ask(question: str | Question) -> Answer:
    """Asks one question; a string is a statement, for yes or no. It takes the grant `ask`, and one of three rounds."""
    return ask_all([question])[0]


def ask_all(questions: Sequence[str | Question]) -> list[Answer]:
    """Asks several questions in one round."""
    asked = {hearing.next_id(): Question(one) if isinstance(one, str) else one for one in questions}
    if unanswered := [_lower(key, question) for key, question in asked.items() if key not in hearing.answers]:
        raise Unanswered(unanswered)
    return [_lift(hearing.answers[key], question) for key, question in asked.items()]


def lower_options(options: Options) -> list[Any]:
    described = options if isinstance(options, Mapping) else {key: key for key in options}
    return [imported("types").Alternative(key, text, None, None, []) for key, text in described.items()]


def _lower(key: str, question: Question) -> Any:
    wit = imported("types")
    shape = wit.Shape_Score(list(question.scale)) if question.scale else wit.Shape_YesNo()
    if question.nodes is page:
        raise ValueError("`nodes` takes a draft's candidates, not the whole page")
    if question.options or question.nodes:
        pool = question.nodes._pool if question.nodes else None
        shape = wit.Shape_Choice(wit.Pick(pool, lower_options(question.options), []))
    instructions, focus = question.instructions or question.subject, [node.n for node in question.focus]
    return wit.Question(key, question.subject, instructions, shape, focus, question.geometry, [])


def _lift(answer: Any, question: Question) -> Answer:
    levels = {str(place): level for place, level in enumerate(question.scale)}
    number = answer.best.removeprefix("n")
    return Answer(
        best=levels.get(answer.best, answer.best),
        probabilities={levels.get(key, key): probability for key, probability in answer.probabilities},
        node=question.nodes.get(int(number))
        if question.nodes and number != answer.best and number.isdecimal()
        else None,
        cut=("cut", "true") in answer.extras,
    )
