"""The jevhost SDK for Python. A policy is the one subclass of `Policy` in policy.py."""

from .budgets import Budget
from .judge import Answer, Question, ask, ask_all
from .nodes import Found, Node, Nodes, Place, Rect, follows_instructions, log, page
from .policy import Policy
from .replies import (
    Accept,
    Agree,
    Allow,
    Choice,
    Click,
    Complete,
    Completion,
    Decided,
    Deny,
    Disagree,
    Dismiss,
    Edit,
    Grade,
    Harmless,
    Incomplete,
    Label,
    NeedsApproval,
    Rejected,
    Response,
    Review,
    Saved,
    Stop,
    Undecided,
    Verdict,
)
from .subjects import Dialog, Draft, Event, Evidence, Input, Intent, Operation, Pair, Request, Task

__all__ = [
    "Accept", "Agree", "Allow", "Answer", "Budget", "Choice", "Click", "Complete", "Completion", "Decided", "Deny",
    "Dialog", "Disagree", "Dismiss", "Draft", "Edit", "Event", "Evidence", "Found", "Grade", "Harmless", "Incomplete",
    "Input", "Intent", "Label", "NeedsApproval", "Node", "Nodes", "Operation", "Pair", "Place", "Policy", "Question",
    "Rect", "Rejected", "Request", "Response", "Review", "Saved", "Stop", "Task", "Undecided", "Verdict", "ask",
    "ask_all", "follows_instructions", "log", "page",
]  # fmt: skip
