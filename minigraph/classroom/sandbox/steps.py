"""Runs one step in the shell. Only this code, and not the shell, says whether it finished."""

import ast
import builtins
import signal
import sys
from typing import Any

from minigraph.classroom.sandbox.guard import Guard
from minigraph.classroom.sandbox.job import Outcome, Step
from minigraph.classroom.sandbox.shell import Shell
from minigraph.study.scopes import plain_python


def run_step(shell: Shell, guard: Guard, step: Step) -> Outcome:
    outcome = shell.start_outcome()
    finished, value = False, None
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        if step.is_test:
            value = _run_test(shell, step.source)
            finished = True
        else:
            finished = shell.run_cell(step.source, store_history=True).success
    except BaseException:
        shell.showtraceback()
    finally:
        patched = ", ".join(guard.restore()[:5])
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    outcome.note = patched and f"replaced {patched}, which grading undid"
    if patched and step.is_test:
        finished, outcome.error = False, f"The answer replaced {patched} while it was checked."
    outcome.finished = finished
    outcome.value = str(value) if type(value) in (int, float) else ""
    return outcome


def _run_test(shell: Shell, source: str) -> Any:
    """Run a test past IPython's hooks, with which earlier cells could skip or rewrite it."""
    sys.settrace(None)
    sys.setprofile(None)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000))
    names = shell.user_ns
    names["__builtins__"] = builtins
    code = plain_python(source)
    file = shell.compile.cache(code)
    body = ast.parse(code, file).body
    last = body[-1].value if body and isinstance(body[-1], ast.Expr) else None
    exec(compile(ast.Module(body[:-1] if last else body, []), file, "exec"), names)
    return eval(compile(ast.Expression(last), file, "eval"), names) if last else None
