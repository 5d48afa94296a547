"""Rates a ticket by two plain facts in place of one vague question, and grades a near miss as fair."""

import jevhost as jh

LEVELS = ["low", "normal", "high", "urgent"]
FACTS = ["The writer cannot do their work", "The problem affects more than one person"]


class Triage(jh.Policy):
    name = "triage"
    version = "0.1.0"
    description = "Rates tickets from low to urgent, and grades such ratings"
    grants = ("claims", "ask")

    def __init__(self, alarms: tuple[str, ...] = ("data loss", "breach"), sure: float = 0.8) -> None:
        if not 0.5 < sure <= 1:
            raise ValueError("`sure` must be above 0.5, and at most 1")
        self.alarms, self.sure = alarms, sure

    def decide(self, draft: jh.Draft, task: jh.Task) -> jh.Verdict | None:
        if draft.scale != LEVELS:
            return None
        for alarm in self.alarms:
            if jh.page.count(words=[alarm], within=draft.scope):
                return jh.Decided("urgent", f"it mentions {alarm}")

        answers = jh.ask_all(FACTS)
        least = min(answer.probability for answer in answers)
        if least < self.sure:
            return jh.Undecided("unsure", "the ticket does not say who is held up", least)
        match [answer.best == "yes" for answer in answers]:
            case [True, True]:
                return jh.Decided("urgent", "several people cannot work", least)
            case [True, False]:
                return jh.Decided("high", "one person cannot work", least)
        answer = jh.ask(jh.Question(draft.subject, scale=LEVELS[:2]))
        return jh.Decided(answer.best, "nobody is held up", answer.probability)

    def grade(self, pair: jh.Pair, task: jh.Task) -> jh.Grade | None:
        if pair.proposed not in LEVELS or pair.actual not in LEVELS:
            return None
        above = LEVELS.index(pair.proposed) - LEVELS.index(pair.actual)
        if above in (0, 1):
            return jh.Agree("one level too high does no harm" if above else "the same level")
        return jh.Disagree(f"{abs(above)} too {'high' if above > 0 else 'low'}")
