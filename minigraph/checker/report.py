"""What a check found, and how that reads."""

import textwrap
from dataclasses import dataclass, field

from minigraph.graph import Node

#: Every kind of mistake, with words that complete "14 of 40 …".
MISTAKES = {
    "not-written": "had not written it",
    "crash": "raised an error",
    "wrong-forward": "computed a wrong value in forward",
    "sign": "had the wrong sign",
    "scale": "were off by a factor",
    "upstream-ignored": "ignored the upstream gradient",
    "local-derivative": "had a wrong local derivative",
    "transposed": "missed or misplaced a transpose",
    "wrong-axis": "worked along the wrong axis",
    "shape": "returned the wrong shape",
    "order": "had things in the wrong order or number",
    "overwrite": "assigned where they should add",
    "mutation": "changed an argument in place",
    "stale-state": "kept the wrong state between calls",
    "unstable": "failed on very large numbers or on zeros",
    "too-slow": "never finished, or did far too much work",
    "borrowed": "used a ready-made answer",
    "window": "misplaced the windows",
    "ties": "gave tied maxima too much or too little",
    "correction": "got Adam's bias correction wrong",
    "formula": "computed a related formula, not the one asked for",
    "leak": "let held-out rows into training",
    "rows": "dropped, repeated or mismatched rows",
    "randomness": "did not draw from the given generator",
    "structure": "wired the graph differently",
    "accuracy": "fell short of the accuracy asked for",
}


class Mistake(Exception):
    """What is wrong (`says`), and a question that leads to the fix (`asks`).

    `kind` is a key of MISTAKES, or None where the check can't tell.
    """

    def __init__(self, kind: str | None, says: str, asks: str = "", shows: str = "") -> None:
        super().__init__(says)
        self.kind, self.says, self.asks, self.shows = kind, says, asks, shows
        #: The method at fault, for an answer that is a class.
        self.method = ""


@dataclass(repr=False)
class Report:
    """The verdict on one answer. It is true if the answer passed."""

    exercise: str
    passed: bool
    headline: str
    mistake: str | None = None
    #: The paragraphs under the headline.
    details: list[str] = field(default_factory=list)
    seed: int | None = None
    #: From `gradcheck`: the node at fault.
    node: Node | None = None

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        top = wrap(f"{'✓' if self.passed else '✗'} {self.headline}", indent="  ")
        return "\n\n".join([top, *(textwrap.indent(text, "  ") for text in self.details if text)])


def wrap(prose: str, indent: str = "") -> str:
    """Break prose into lines that fit a notebook, a terminal and a feedback page."""
    return textwrap.fill(prose, 88, subsequent_indent=indent, break_on_hyphens=False)


class CheckFailed(AssertionError):
    """An answer did not pass. `report` says why."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return str(self.report).splitlines()
