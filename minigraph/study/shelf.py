"""Where `check` keeps a learner's answers, and where `given` finds them again."""

import io
import warnings
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

from minigraph.check import EXERCISES
from minigraph.study import package, progress
from minigraph.study.carry.extract import NotCarried, extract
from minigraph.study.carry.history import Statement
from minigraph.study.carry.render import asks_for
from minigraph.study.record import Record, RecordError, changing, read


class FolderShelf:
    """Keeps answers in a learner's folder. Nothing that goes wrong here undoes a pass."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        #: The statements that made the answers which this kernel has carried over.
        self._carried: dict[Statement, str] = {}
        #: Answers that passed but could not be carried over. They last as long as the kernel.
        self._stranded: dict[str, Any] = {}
        self._is_importing = False

    def keep(self, id: str, answer: Any) -> str:
        """Record a pass, carry the answer over, and say how that went."""
        self._stranded[id] = answer
        try:
            with changing(self.folder) as record:
                if id not in record.passed:
                    record.passed.append(id)
                notes = [self._carry(id, answer, record)] if id in EXERCISES else []
                if kept := record.write(progress.PAGE, progress.page(record)):
                    notes.append(f"Your edited {progress.PAGE} is now {kept.name}.")
        except (OSError, RecordError) as error:
            return f"Your pass stands, but it could not be recorded: {error}"
        return " ".join(notes)

    def _carry(self, id: str, answer: Any, record: Record) -> str:
        from IPython import get_ipython  # Here, to keep the commands quick.

        self._is_importing = True
        try:
            # This runs the learner's code again, and they have seen what it prints.
            sink = io.StringIO()
            with redirect_stdout(sink), redirect_stderr(sink), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                blocks, root = extract(answer, EXERCISES[id].name, get_ipython(), self._carried)
                if id not in asks_for(blocks):
                    self._carried[root] = id
                    moved = package.add(id, blocks, record)
                elif id in record.answers:  # The name has since been given the kept answer.
                    moved = []
                else:
                    raise NotCarried(f'it is built on given("{id}")')
        except Exception as error:  # A learner's code can be anything, and so can its errors.
            self._carried = {s: other for s, other in self._carried.items() if other != id}
            why = error if isinstance(error, NotCarried) else f"{type(error).__name__}: {error}"
            instead = "your earlier answer" if id in record.answers else "the reference"
            return (
                f"Your pass stands, but this answer can't go into {package.NAME}: {why}. "
                f"Later lessons will use {instead}."
            )
        finally:
            self._is_importing = False
        del self._stranded[id]
        notes = [f"Your edited file is now {package.NAME}/{path.name}." for path in moved]
        return " ".join([f"Kept in {package.path_of(id, record.answers)}.", *notes])

    def recall(self, id: str) -> Any:
        """The learner's answer, or None where the reference has to stand in."""
        if self._is_importing:  # The package says `given` only where it means the reference.
            return None
        if id in self._stranded:
            return self._stranded[id]
        self._is_importing = True
        try:
            record = read(self.folder)
            return package.fetch(id, record) if id in record.answers else None
        except package.Unusable as problem:
            print(
                f"Using the reference's {id}, because {package.path_of(id, record.answers)} "
                f"{problem}. Mend that file, or pass the exercise again to get it back."
            )
        except (OSError, RecordError) as error:
            print(f"Using the reference's {id}: {error}")
        finally:
            self._is_importing = False
        return None


@cache
def shelf_of(folder: Path) -> FolderShelf:
    """One shelf a folder, so that running the set-up cell again forgets nothing."""
    return FolderShelf(folder)
