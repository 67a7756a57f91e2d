"""What goes into the sandbox and what comes out. A job is whole, so any machine can run it."""

from dataclasses import dataclass, field
from pathlib import Path

TEXT_LIMIT = 20_000  # characters a cell
IMAGE_LIMIT = 1_000_000  # characters of base64 a cell
CUT = "\n[Output cut: the cell showed more than grading keeps.]\n"


class NotGraded(Exception):
    """This submission gets no marks, not even 0. The message gives the cause."""


@dataclass(frozen=True)
class Step:
    source: str
    seconds: float
    is_test: bool = False


@dataclass(frozen=True)
class Job:
    steps: list[Step]
    files: dict[str, bytes] = field(default_factory=dict)
    trusted_modules: list[str] = field(default_factory=list)  # the instructor's, among the files
    private_folders: list[str] = field(default_factory=list)
    total_seconds: float = 1800
    memory_mb: int = 2048
    allow_unconfined: bool = False


@dataclass
class Outcome:
    """What one step did."""

    shown: list[list[str]] = field(default_factory=list)  # [stdout | stderr | a MIME type, data]
    finished: bool = False  # it ran to its end: a test passes on nothing less
    error: str = ""
    value: str = ""  # a test's last expression, if a number: nbgrader's partial credit
    mistake: str = ""
    note: str = ""  # for the instructor

    def show(self, kind: str, data: str) -> None:
        """Add output, as far as the limits allow."""
        if not data or self.shown[-1:] == [["stdout", CUT]]:
            return
        image = kind.startswith("image/")
        used = sum(len(old) for was, old in self.shown if was.startswith("image/") == image)
        room = (IMAGE_LIMIT if image else TEXT_LIMIT) - used
        if self.shown and kind == self.shown[-1][0] and kind.startswith("std"):
            self.shown[-1][1] += data[:room]
        elif not image or len(data) <= room:
            self.shown.append([kind, data[:room]])
        if len(data) > room or len(self.shown) > 200:
            self.shown.append(["stdout", CUT])


def stopped(reason: str) -> Outcome:
    return Outcome(error=f"Grading stopped this cell: it {reason}.", note=reason)


def lay_out(files: dict[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
