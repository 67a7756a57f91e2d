"""An IPython shell without a kernel. It runs single statements, and keeps what they show."""

import __future__

import ast
import base64
import inspect
import io
import mmap
import re
import sys
import traceback
from functools import lru_cache
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from minigraph.check import CheckFailed
from minigraph.classroom.sandbox.job import MB, TEXT_LIMIT, StepResult
from minigraph.study.global_names import plain_python

# HTML, JavaScript and SVG would run in the browser of whoever marks the work.
SAFE_TYPES = ["image/png", "image/jpeg", "text/plain"]


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "Shell", name: str) -> None:
        self.shell, self.name = shell, name

    def write(self, text: str) -> int:
        self.shell.result.show(self.name, text)
        return len(text)


class _Publisher(DisplayPublisher):
    shell: Any

    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        for kind in SAFE_TYPES:
            if content := data.get(kind):
                text = base64.b64encode(content).decode() if type(content) is bytes else content
                self.shell.result.show(kind, text)
                return

    def clear_output(self, wait: bool = False) -> None:
        self.shell.result.shown.clear()


class Shell(InteractiveShell):
    result: StepResult
    reserve: mmap.mmap  # released when memory runs out, to leave room for the error message
    compiler_flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT

    @classmethod
    def create(cls, folder: str) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell: Any = cls.instance(config=config, ipython_dir=folder, display_pub_class=_Publisher)
        shell.display_formatter.active_types = SAFE_TYPES
        shell.reserve = mmap.mmap(-1, 16 * MB, access=mmap.ACCESS_COPY)
        shell.enable_matplotlib("inline")
        return shell

    def start_result(self) -> StepResult:
        """From now on, all that is shown goes into a new result."""
        self.result = StepResult()
        sys.stdout, sys.stderr = _Stream(self, "stdout"), _Stream(self, "stderr")
        return self.result

    def showtraceback(self, *_: Any, **__: Any) -> None:
        if error := sys.exception():
            record_error(self, error)

    def system(self, cmd: str) -> None:
        print("[Shell commands are not run in grading.]")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> SList:
        self.system(cmd)
        return SList()

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: Any = None) -> None:
        """There is no window, and `%matplotlib inline` needs none."""


# The rest are functions, so that a cell can't replace them through `get_ipython()`.


@lru_cache(maxsize=16)
def _parse(source: str) -> tuple[str, list[ast.stmt]]:
    # `%%time` would make one statement of the whole cell.
    code = plain_python(re.sub(r"\A\s*%%time[ \t]*\n", "", source))
    return code, ast.parse(code, "<cell>").body


def count_statements(source: str) -> int:
    """A cell that is not valid Python counts as one statement, which fails."""
    try:
        return len(_parse(source)[1])
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return 1


def execute(shell: Shell, source: str, index: int, names: dict[str, Any]) -> Any:
    """Run one statement of a cell. Returns its value, if a notebook would show that.

    This goes around IPython's hooks, with which an earlier cell could skip or rewrite a test.
    """
    code, statements = _parse(source)
    statement, file = statements[index], shell.compile.cache(code)
    if isinstance(statement, ast.Expr):
        compiled = compile(ast.Expression(statement.value), file, "eval", shell.compiler_flags)
    else:
        compiled = compile(ast.Module([statement], []), file, "exec", shell.compiler_flags)
    shell.compiler_flags |= compiled.co_flags & __future__.annotations.compiler_flag
    value = eval(compiled, names)
    if compiled.co_flags & inspect.CO_COROUTINE:
        value = shell.loop_runner(value)
    is_shown = statement is statements[-1] and not code.rstrip().endswith(";")
    return value if is_shown else None


def record_error(shell: Shell, error: BaseException) -> None:
    """Record an error as plain text: IPython's colours take longer than most checks."""
    if isinstance(error, MemoryError):
        shell.reserve.close()
    if isinstance(error, CheckFailed):
        shell.result.mistake = error.report.mistake or ""
        text = str(error.report)
    else:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals.get("__name__") != "__main__":
            frames = frames.tb_next
        text = "".join(traceback.format_exception(type(error), error, frames, limit=-20))
    shell.result.error = text[:TEXT_LIMIT]
