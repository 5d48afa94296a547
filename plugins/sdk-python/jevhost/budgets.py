"""Counters that the host keeps for this policy, across calls and workers. Only `review` may use one."""

from dataclasses import dataclass

from ._wit import imported


@dataclass(frozen=True)
class Budget:
    """The budget of this name: `Budget("refunds").add(amount, max=1000)`."""

    name: str

    @property
    def used(self) -> float:
        """What has been added so far. Another worker may add more before this intent is sent."""
        return float(imported("budgets").used(self.name))

    def add(self, amount: float, max: float) -> None:
        """Says what this intent adds if it is sent. The host denies it if the total would then pass `max`."""
        imported("budgets").add(self.name, float(amount), float(max))
