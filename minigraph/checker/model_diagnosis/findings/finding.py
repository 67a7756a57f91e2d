"""One reason why a model does not train."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    #: A short name for the cause, such as "dead-units". docs/diagnose.md lists them all.
    kind: str
    #: What was measured, and where.
    says: str
    #: A question that leads to the fix.
    asks: str

    def __str__(self) -> str:
        return f"{self.says} {self.asks}"


def times_baseline(relative_loss: float) -> str:
    """A relative loss in words that follow "the loss is"."""
    if relative_loss == float("inf"):
        return "NaN or infinite"
    return f"{relative_loss:.2g} times that of a constant guess"
