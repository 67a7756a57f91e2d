"""An IPython shell without a kernel: it keeps what a cell shows."""

import base64
import io
import mmap
import sys
import traceback
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from minigraph.check import CheckFailed
from minigraph.classroom.sandbox.job import TEXT_LIMIT, Outcome

# HTML, JavaScript and SVG would run in the browser of whoever marks the work.
SAFE_TYPES = ["image/png", "image/jpeg", "text/plain"]


def show_bundle(outcome: Outcome, bundle: dict[str, Any]) -> None:
    for kind in SAFE_TYPES:
        if data := bundle.get(kind):
            outcome.show(kind, base64.b64encode(data).decode() if type(data) is bytes else data)
            return


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "Shell", name: str) -> None:
        self.shell, self.name = shell, name

    def write(self, text: str) -> int:
        self.shell.outcome.show(self.name, text)
        return len(text)


class _Publisher(DisplayPublisher):
    shell: Any

    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        show_bundle(self.shell.outcome, data)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outcome.shown.clear()


class _LastValue(DisplayHook):
    shell: Any

    def write_output_prompt(self) -> None:
        """Notebooks number their own outputs."""

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        show_bundle(self.shell.outcome, format_dict)


class Shell(InteractiveShell):
    outcome: Outcome
    reserve: mmap.mmap  # given up when memory runs out, to leave room for saying so

    @classmethod
    def create(cls, folder: str) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell: Any = cls.instance(
            config=config,
            ipython_dir=folder,
            display_pub_class=_Publisher,
            displayhook_class=_LastValue,
            separate_in="",
        )
        shell.display_formatter.active_types = SAFE_TYPES
        shell.reserve = mmap.mmap(-1, 16 * 2**20, access=mmap.ACCESS_COPY)
        shell.enable_matplotlib("inline")
        return shell

    def start_outcome(self) -> Outcome:
        """From now on, all that is shown goes into a new outcome."""
        self.outcome = Outcome()
        sys.stdout, sys.stderr = _Stream(self, "stdout"), _Stream(self, "stderr")
        return self.outcome

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """Record the error plainly: IPython's colours take longer than most checks."""
        error = sys.exception()
        if isinstance(error, MemoryError):
            self.reserve.close()
        if isinstance(error, CheckFailed):
            self.outcome.mistake = error.report.mistake or ""
            text = str(error.report)
        elif error is not None:
            frames = error.__traceback__
            while frames and frames.tb_frame.f_globals is not self.user_ns:
                frames = frames.tb_next
            text = "".join(traceback.format_exception(type(error), error, frames, limit=-20))
        else:
            return
        self.outcome.error = text[:TEXT_LIMIT]

    showsyntaxerror = showindentationerror = showtraceback

    def system(self, cmd: str) -> None:
        """`!pip install ...` above an answer must not cost the answer its marks."""
        print("[Shell commands are not run in grading.]")

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: Any = None) -> None:
        """There is no window, and `%matplotlib inline` needs none."""
