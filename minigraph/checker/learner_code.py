"""Running a learner's code quietly, and finding their own line in an error."""

import builtins
import io
import linecache
import site
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

MOST_PRINTED = 600
_LIBRARIES = {"minigraph", "numpy", *sys.stdlib_module_names}
_INSTALLED = (*site.getsitepackages(), site.getusersitepackages())


class Output(io.StringIO):
    """The beginning of what some code printed, and the first warning that it gave."""

    warning = ""

    def write(self, text: str) -> int:
        if text.startswith("\r"):  # A progress bar, which overwrites its line.
            self.truncate(self.seek(self.getvalue().rfind("\n") + 1))
        super().write(text.lstrip("\r")[: max(MOST_PRINTED - self.tell(), 0)])
        return len(text)

    def note_warning(self, message: Warning | str, *where: Any, **more: Any) -> None:
        self.warning = self.warning or str(message)[:200]


@contextmanager
def silenced() -> Iterator[Output]:
    """Collect prints and warnings instead of showing them, and make `input()` fail."""
    output = Output()
    ask, builtins.input = builtins.input, _no_input
    try:
        with (
            warnings.catch_warnings(action="always"),
            redirect_stdout(output),
            redirect_stderr(output),
        ):
            warnings.showwarning = output.note_warning
            yield output
    finally:
        builtins.input = ask


def _no_input(prompt: object = "") -> str:
    raise EOFError("input() waits for typing, and nobody can type here")


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def is_learners(frame: FrameType) -> bool:
    """Whether a frame runs the learner's own code, and not that of an installed library."""
    return is_learners_code(frame.f_code, frame.f_globals)


def is_learners_code(code: CodeType, namespace: dict[str, Any]) -> bool:
    package = str(namespace.get("__name__")).partition(".")[0]
    return package not in _LIBRARIES and not code.co_filename.startswith(_INSTALLED)


@dataclass(frozen=True)
class OwnLine:
    """A line of the learner's code, and the frame in which it ran."""

    frame: FrameType
    number: int
    #: The offset of the bytecode instruction that was running.
    instruction: int

    @property
    def text(self) -> str:
        return linecache.getline(self.frame.f_code.co_filename, self.number).strip()[:200]

    def __str__(self) -> str:
        place = f"line {self.number}, in {self.frame.f_code.co_name}"
        return f"{place}:\n    {self.text}" if self.text else place


def own_line(error: BaseException) -> OwnLine | None:
    """The last line of the learner's own code that ran before an error, or before its cause."""
    last = None
    for raised in (error, error.__cause__):
        entry = raised.__traceback__ if raised is not None else None
        while entry:
            if is_learners(entry.tb_frame):
                last = OwnLine(entry.tb_frame, entry.tb_lineno or 0, entry.tb_lasti)
            entry = entry.tb_next
    return last
