"""The exports of a component, made from policy.py. The world in wit/world.wit picks among them."""

import json
import os
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from ._wit import exported, imported
from .judge import Unanswered, hearing, lower_options
from .nodes import Node, log
from .policy import Policy
from .replies import Choice, Click, Decided, Edit, Verdict
from .subjects import Dialog, Draft, Evidence, Intent, Pair, Task

INTERFACES = {
    "revise": "vocabulary",
    "labels": "labels",
    "decide": "decider",
    "assess": "completion",
    "respond": "dialogs",
    "review": "guard",
    "grade": "grader",
}


def _policy_class() -> type[Policy]:
    defined = {value for value in vars(import_module("policy")).values() if isinstance(value, type)}
    policies = [own for own in defined if issubclass(own, Policy) and own.__module__ == "policy"]
    if len(policies) != 1:
        raise TypeError(f"policy.py must define one subclass of jevhost.Policy, not {len(policies)}")
    return policies[0]


# Nothing can be imported once the component is built.
OWN, ERR, HOST, WIT = _policy_class(), import_module("componentize_py_types").Err, imported("host"), imported("types")
import_module("wit_world.exports")
with suppress(ModuleNotFoundError):
    imported("budgets")
FOLDER = os.path.dirname(import_module("policy").__file__ or "") + "/"


def _policy() -> Policy:
    settings = json.loads(HOST.settings())
    if settings and OWN.__init__ is object.__init__:
        raise ValueError("this policy takes no settings")
    return OWN(**settings)


def _place(error: BaseException) -> str:
    """The innermost file and line of the author's that the error passed, as the start of a message."""
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    near = [(file.removeprefix(FOLDER), line) for file, line in frames if file.startswith(FOLDER)]
    own = [f"{file}:{line}: " for file, line in near if not file.startswith(("jevhost/", ".venv/"))]
    return own[-1] if own else ""


def _reporting(export: Callable[..., Any]) -> Callable[..., Any]:
    """Makes an exception the function's error, where it would trap."""

    def run(*arguments: Any) -> Any:
        try:
            return export(*arguments)
        except (Exception, Unanswered) as error:
            for frame, line in traceback.walk_tb(error.__traceback__):
                log(f"{frame.f_code.co_filename.rpartition('/')[2]}:{line} in {frame.f_code.co_name}")
            refuses_settings = export.__name__ == "describe" and isinstance(error, ValueError)
            failure = f"{'' if refuses_settings else _place(error)}{type(error).__name__}: {error}"
        raise ERR(failure)

    return run


def _reply(name: str, answers: list[Any], run: Callable[[Policy], object]) -> Any:
    bindings, policy = exported(INTERFACES[name]), _policy()
    hearing.begin(name, answers)
    try:
        said = run(policy)
    except Unanswered as unanswered:
        return bindings.Reply_Ask(unanswered.questions)
    case = getattr(bindings, "Reply_Abstain" if said is None else f"Reply_{type(said).__name__}", None)
    if case is None:
        raise TypeError(f"`{name}` cannot return {said!r}")
    return (
        case((said.control.n, said.why)) if isinstance(said, Click) else case(*getattr(said, "__dict__", {}).values())
    )


def _keys(choice: Choice, draft: Any) -> list[str]:
    offer = getattr(draft.shape, "value", None)

    def key(one: Node | str) -> str:
        if isinstance(one, str):
            return str(offer.index(one)) if isinstance(offer, list) and one in offer else one
        offered: list[str] = [option.key for option in getattr(offer, "options", []) if option.node == one.n]
        return offered[0] if len(offered) == 1 else f"n{one.n}"

    if isinstance(choice, bool):
        return ["yes" if choice else "no"]
    return [key(choice)] if isinstance(choice, Node | str) else [key(one) for one in choice]


def _lower_edit(edit: Edit, draft: Any) -> Any:
    return WIT.Edit(
        draft=draft.id,
        subject=edit.subject,
        instructions=edit.instructions,
        hints=[*edit.hints, *([f"Route: {' > '.join(edit.route)}"] if edit.route else [])],
        without=[node.n for node in edit.without],
        options=lower_options(edit.options),
        threshold=None if edit.threshold is None else float(edit.threshold),
        settled=None if edit.settle is None else _keys(edit.settle, draft),
        must_ask=edit.must_ask,
        why=edit.why,
        extras=[],
    )


def _lower_verdict(verdict: Verdict, draft: Any) -> Any:
    status, keys = ("decided", _keys(verdict.choice, draft)) if isinstance(verdict, Decided) else (verdict.status, [])
    probability = None if verdict.probability is None else float(verdict.probability)
    return exported("decider").Verdict(draft.id, status, keys, probability, verdict.why, [])


class About:
    @_reporting
    def describe(self) -> Any:
        # With `null` for settings, the host wants only their schema.
        policy = object.__new__(OWN) if HOST.settings() == "null" else _policy()
        schema = policy.settings_schema and json.dumps(policy.settings_schema)
        wanted = [("settings-schema", schema), ("time-zone", policy.time_zone)]
        wanted += [("request-field", name) for name in policy.request_fields]
        defines = [interface for name, interface in INTERFACES.items() if getattr(OWN, name) != getattr(Policy, name)]
        return exported("about").Manifest(
            name=policy.name,
            version=policy.version,
            description=policy.description,
            reviews=["requests"] if policy.reviews_requests else [],
            vocabularies=list(policy.vocabularies),
            extras=[("grants", ",".join(policy.grants)), ("defines", ",".join(defines))]
            + [(key, str(value)) for key, value in wanted if value],
        )


class Vocabulary:
    @_reporting
    def revise(self, task: Any, drafts: list[Any]) -> Any:
        policy, lifted = _policy(), Task._lift(task)
        return [_lower_edit(edit, draft) for draft in drafts if (edit := policy.revise(Draft._lift(draft), lifted))]


class Labels:
    @_reporting
    def supply(self) -> Any:
        lower = exported("labels").Label
        return [lower(one.class_name, one.id, one.attribute, one.name, one.role, []) for one in _policy().labels()]


class Decider:
    @_reporting
    def decide(self, task: Any, drafts: list[Any], answers: list[Any]) -> Any:
        policy, lifted, questions, verdicts = _policy(), Task._lift(task), [], []
        for draft in drafts:
            hearing.begin(draft.id, answers)
            try:
                if verdict := policy.decide(Draft._lift(draft), lifted):
                    verdicts.append(_lower_verdict(verdict, draft))
            except Unanswered as unanswered:
                questions.extend(unanswered.questions)
        return exported("decider").Reply_Ask(questions) if questions else exported("decider").Reply_Done(verdicts)


class Completion:
    @_reporting
    def assess(self, task: Any, evidence: Any, answers: list[Any]) -> Any:
        return _reply("assess", answers, lambda policy: policy.assess(Evidence._lift(evidence), Task._lift(task)))


class Dialogs:
    @_reporting
    def respond(self, task: Any, dialog: Any, answers: list[Any]) -> Any:
        lifted = Dialog(dialog.kind, dialog.message, [Node._lift(control) for control in dialog.controls])
        return _reply("respond", answers, lambda policy: policy.respond(lifted, Task._lift(task)))


class Guard:
    @_reporting
    def review(self, task: Any, intent: Any, answers: list[Any]) -> Any:
        return _reply("review", answers, lambda policy: policy.review(Intent._lift(intent), Task._lift(task)))


class Grader:
    @_reporting
    def grade(self, task: Any, point: str, proposed: str, actual: str, answers: list[Any]) -> Any:
        return _reply("grade", answers, lambda policy: policy.grade(Pair(point, proposed, actual), Task._lift(task)))
