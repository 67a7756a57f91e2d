"""An IPython shell without a kernel: it runs a cell and keeps what the cell shows."""

import ast
import base64
import builtins
import io
import signal
import sys
import traceback
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from minigraph.check import CheckFailed
from minigraph.classroom.sandbox.guard import Guard
from minigraph.classroom.sandbox.job import TEXT_LIMIT, Outcome, Step
from minigraph.classroom.sandbox.source import plain_python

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
    guard: Guard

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
        shell.enable_matplotlib("inline")
        return shell

    def run(self, step: Step) -> Outcome:
        self.outcome = Outcome()
        sys.stdout, sys.stderr = _Stream(self, "stdout"), _Stream(self, "stderr")
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            if step.is_test:
                self._test(step.source)
            else:
                self.outcome.finished = self.run_cell(step.source, store_history=True).success
        except BaseException:
            self.showtraceback()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        return self.outcome

    def _test(self, source: str) -> None:
        """Run a test past IPython's hooks, with which earlier cells could skip or rewrite it."""
        if patched := self.guard.restore():
            self.outcome.note = f"ran after a patch to {', '.join(patched[:5])} was undone"
        sys.settrace(None)
        sys.setprofile(None)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000))
        names = self.user_ns
        names["__builtins__"] = builtins
        code = plain_python(source)
        file = self.compile.cache(code)
        body = ast.parse(code, file).body
        last = body[-1].value if body and isinstance(body[-1], ast.Expr) else None
        exec(compile(ast.Module(body[:-1] if last else body, []), file, "exec"), names)
        value = eval(compile(ast.Expression(last), file, "eval"), names) if last else None
        if patched := self.guard.restore():
            self.outcome.note = f"failed, as the answer replaced {', '.join(patched[:5])}"
            raise RuntimeError(f"This test {self.outcome.note} while it was being checked.")
        self.outcome.value = str(value) if type(value) in (int, float) else ""
        self.outcome.finished = True

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """Record the error plainly: IPython's colours take longer than most checks."""
        error = sys.exception()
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
