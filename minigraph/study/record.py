"""What a learner's folder remembers, in `.minigraph/record.json`."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from click import ClickException
from filelock import FileLock

from minigraph.study.folder import MARKER, set_aside, write

VERSION = 2
_PATH = f"{MARKER}/record.json"


class RecordError(ClickException):
    """The record can't be read."""


@dataclass
class FolderRecord:
    """The record of one folder."""

    folder: Path
    #: The exercises that have passed.
    passed: list[str] = field(default_factory=list)
    #: The statements of each exported answer. The learner's library is written from these.
    answers: dict[str, list[str]] = field(default_factory=dict)
    #: The module of that library which holds each exported answer.
    modules: dict[str, str] = field(default_factory=dict)
    #: A digest of each file that minigraph wrote, by which it knows when the learner edits one.
    written: dict[str, str] = field(default_factory=dict)
    #: A digest of the cells of each lesson, as they were when it was put into the folder.
    lessons: dict[str, str] = field(default_factory=dict)

    def is_edited(self, relative: str) -> bool:
        """Whether this file is there, and holds something other than what minigraph wrote."""
        path = self.folder / relative
        return path.exists() and digest(path.read_bytes()) != self.written.get(relative)

    def last_wrote(self, relative: str, text: str) -> bool:
        """Whether this is the text that minigraph last gave the file."""
        return self.written.get(relative) == digest(text.encode())

    def write(self, relative: str, text: str) -> Path | None:
        """Write a file. If the learner has edited it, move theirs aside and say where to."""
        kept = set_aside(self.folder / relative) if self.is_edited(relative) else None
        write(self.folder, relative, text.encode())
        self.written[relative] = digest(text.encode())
        return kept

    def save(self) -> None:
        fields = {key: value for key, value in vars(self).items() if key != "folder"}
        write(self.folder, _PATH, json.dumps({"version": VERSION, **fields}, indent=1).encode())


def read(folder: Path) -> FolderRecord:
    """The record as it stands. A new folder has an empty one."""
    path = folder / _PATH
    if not path.exists():
        return FolderRecord(folder)
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise RecordError(f"{path} is from a newer minigraph. Upgrade minigraph to read it.")
        if stored["version"] == 1:
            stored |= _missing_from_version_1(stored)
        tables = ({**stored[key]} for key in ("answers", "modules", "written", "lessons"))
        return FolderRecord(folder, [*stored["passed"]], *tables)
    except (ValueError, LookupError, TypeError) as error:
        raise RecordError(
            f"{path} is damaged. Delete it, and run your lessons again to rebuild it."
        ) from error


def _missing_from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Version 1 put a forward into its node's file, and had only one edition of each lesson."""
    modules = {}
    for id in stored["answers"]:
        module = id.removesuffix("-backward").replace("-", "_")
        has_own_file = f"mylib/{module}.py" in stored["written"]
        modules[id] = module if has_own_file else module.removesuffix("_forward")
    lessons = Path(__file__).with_name("version-1-lessons.json").read_text(encoding="utf-8")
    return {"modules": modules, "lessons": json.loads(lessons)}


def lock(folder: Path) -> FileLock:
    """Makes kernels and commands take turns at changing a folder."""
    (folder / MARKER).mkdir(parents=True, exist_ok=True)
    return FileLock(folder / MARKER / "lock", timeout=120)


@contextmanager
def changing(folder: Path) -> Iterator[FolderRecord]:
    """The record, under the lock. It is saved at the end, as it lists what has been written."""
    with lock(folder):
        record = read(folder)
        try:
            yield record
        finally:
            record.save()


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
