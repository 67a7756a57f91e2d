"""The learner's package, `mylib`: try a change to it on a copy, and only then make it."""

import importlib.util
import tempfile
from pathlib import Path
from typing import Any

from minigraph.check import EXERCISES, examine
from minigraph.study.carry.extract import NotCarried
from minigraph.study.carry.loading import load
from minigraph.study.carry.render import (
    Answers,
    asks_for,
    export_line,
    module_of,
    module_text,
)
from minigraph.study.carry.syntax import Blocks
from minigraph.study.folder import write
from minigraph.study.record import Record

NAME = "mylib"
#: Examining these means training a model, so for them a clean import has to do.
_ONLY_IMPORTED = ("capstone",)
_INIT = '''"""Your own library: every answer that has passed its check.

Later lessons run on it. You may edit it: a piece is then examined again before it is used.
"""

'''


class Unusable(Exception):
    """A piece of the package doesn't import, or doesn't pass. The message says which."""


def path_of(id: str, answers: Answers) -> str:
    """The file that holds an answer, within the learner's folder."""
    return f"{NAME}/{module_of(id, answers)}.py"


def fetch(id: str, record: Record) -> Any:
    """Import an answer. What minigraph wrote is known to pass, but the learner's edits are not."""
    answers, needed = record.answers, [id]
    for one in needed:  # The list grows as we go.
        module = [other for other in answers if path_of(other, answers) == path_of(one, answers)]
        asked = set(module).union(*(asks_for(answers[other]) for other in module))
        needed += asked.intersection(answers).difference(needed)
    edited = any(record.is_edited(path_of(one, answers)) for one in needed)
    return _usable(id, record.folder, answers, examined=edited)


def add(id: str, blocks: Blocks, record: Record) -> list[Path]:
    """Carry an answer over. Returns the edited files that had to be moved aside for it."""
    # Another version of minigraph may have had other exercises. Their files are left alone.
    answers = {other: b for other, b in record.answers.items() if other in EXERCISES} | {id: blocks}
    former = {path_of(other, record.answers) for other in answers}
    texts = _texts(answers)
    stale = [path for path, text in texts.items() if not record.last_wrote(path, text)]
    if stale:
        _try_out(answers, texts, stale)
    record.answers |= answers
    stale += [p for p in texts if not (record.folder / p).exists()]
    if record.is_edited(path_of(id, answers)) and not _still_passes(id, record):
        stale.append(path_of(id, answers))
    kept = [_write(record, path, texts[path]) for path in dict.fromkeys(stale)]
    _export(answers, record.folder)
    for path in former - texts.keys():  # A forward that has rejoined its backward.
        if not record.is_edited(path):
            (record.folder / path).unlink(missing_ok=True)
        record.written.pop(path, None)
    return [path for path in kept if path]


def _texts(answers: Answers) -> dict[str, str]:
    modules = {path_of(id, answers): module_of(id, answers) for id in answers}
    return {path: module_text(module, answers) for path, module in modules.items()}


def _try_out(answers: Answers, texts: dict[str, str], changed: list[str]) -> None:
    """Examine, in a scratch copy of the package, each answer that the change can reach."""
    reached = [id for id in answers if path_of(id, answers) in changed]
    for id in reached:  # The list grows as we go.
        reached += [
            user for user in answers if user not in reached and id in asks_for(answers[user])
        ]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, NAME).mkdir()
        for path, text in texts.items():
            Path(scratch, path).write_text(text, encoding="utf-8")
        for id in reached:
            try:
                _usable(id, Path(scratch), answers, examined=True)
            except Unusable as problem:
                raise NotCarried(f"away from this notebook, your {id} {problem}") from None


def _usable(id: str, folder: Path, answers: Answers, examined: bool) -> Any:
    try:
        answer = load(folder / NAME, module_of(id, answers), EXERCISES[id].name)
    except Exception as error:
        raise Unusable(f"can't be imported ({type(error).__name__}: {error})") from None
    if examined and id not in _ONLY_IMPORTED and not (report := examine(id, answer)).passed:
        raise Unusable(f"fails its check ({report.headline.rstrip('.')})")
    return answer


def _still_passes(id: str, record: Record) -> bool:
    try:
        fetch(id, record)
    except Unusable:
        return False
    return True


def _write(record: Record, path: str, text: str) -> Path | None:
    kept = record.write(path, text)
    Path(importlib.util.cache_from_source(record.folder / path)).unlink(missing_ok=True)
    return kept


def _export(answers: Answers, folder: Path) -> None:
    """Lines are only ever added to `__init__.py`, so the learner's own stay where they are."""
    path = f"{NAME}/__init__.py"
    init = folder / path
    text = init.read_bytes() if init.exists() else _INIT.encode()
    lines = dict.fromkeys(export_line(id, answers).encode() for id in answers)
    if missing := [line for line in lines if line not in text]:
        opening = text if text.endswith(b"\n") else text + b"\n"
        write(folder, path, opening + b"\n".join(missing) + b"\n")
