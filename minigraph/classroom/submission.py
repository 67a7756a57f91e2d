"""Reads what a student handed in, and finds the notebook that holds the work."""

import fnmatch
import hashlib
import json
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader.utils import parse_utc

from minigraph.classroom.folders import entries, is_plain_file
from minigraph.classroom.lesson import Lesson, is_test
from minigraph.classroom.sandbox.job import NotGraded

RECEIPTS = ("timestamp.txt", "submission_secret.txt")  # added by the exchange
CLUTTER = ["__MACOSX", ".*"]
NOTEBOOK_MB = 100
OTHER_FILES_MB = 50
OTHER_FILES = 1000


@dataclass(frozen=True)
class Cell:
    """All that is taken from a submitted cell. Outputs, tags and the like are left behind."""

    kind: str
    source: str
    grade_id: str = ""  # set if this is a copy of one of the lesson's graded cells
    attachments: dict[str, Any] = field(default_factory=dict)


@dataclass
class Submission:
    cells: list[Cell]
    files: dict[str, bytes]
    receipts: dict[str, bytes]
    timestamp: datetime | None
    notes: list[str]


def fingerprint(folder: Path, ignore: list[str]) -> str:
    """Changes whenever the submission does, with or without a new timestamp."""
    digest = hashlib.sha256()
    for path in filter(is_plain_file, entries(folder, ignore + CLUTTER)):
        with path.open("rb") as file:
            content = hashlib.file_digest(file, "sha256").digest()
        digest.update(bytes(path.relative_to(folder)) + content)
    return digest.hexdigest()


def read_submission(folder: Path, ignore: list[str], lesson: Lesson) -> Submission:
    if folder.is_symlink() or folder.parent.is_symlink():
        raise NotGraded("its folder is a link, and links are not followed")
    notebooks, notes = {}, []
    files: dict[str, bytes] = {}
    room = OTHER_FILES_MB * 2**20
    for path in entries(folder, ignore + CLUTTER):
        name = path.relative_to(folder).as_posix()
        if not is_plain_file(path):
            notes.append(f"{name} was left out: it is a link, or not a plain file")
        elif ".ipynb" in path.name.lower():
            notebooks[name] = path
        elif name in RECEIPTS or (path.stat().st_size <= room and len(files) < OTHER_FILES):
            files[name] = path.read_bytes()
            room -= len(files[name])
        else:
            notes.append(f"{name} was left out: the files are too large, or too many")
    receipts = {name: files.pop(name) for name in RECEIPTS if name in files}
    cells = _choose(notebooks, lesson, notes)
    return Submission(cells, files, receipts, _timestamp(receipts.get(RECEIPTS[0], b"")), notes)


def _timestamp(content: bytes) -> datetime | None:
    text = content.decode("utf-8-sig", "replace").strip()
    try:
        return parse_utc(text) if text else None
    except (ValueError, OverflowError) as error:
        raise NotGraded(f"timestamp.txt holds no date: {text[:40]!r}") from error


def _choose(paths: dict[str, Path], lesson: Lesson, notes: list[str]) -> list[Cell]:
    expected = f"{lesson.notebook_name}.ipynb"
    copies, damaged = {}, []
    for name, path in paths.items():
        try:
            if cells := _read_cells(path, lesson):
                copies[name] = cells
            else:
                notes.append(f"{name} is not a copy of {lesson.name}")
        except NotGraded as error:
            damaged.append(f"{name} {error}")
    work = {name: _work(cells, lesson) for name, cells in copies.items()}
    if not copies or (damaged and not any(work.values())):
        raise NotGraded("; ".join(damaged + notes) or "it holds no notebook")
    if work.get(expected):  # `minigraph reset` keeps the abandoned copy beside the fresh one
        for name in fnmatch.filter(list(work), f"{lesson.notebook_name}-kept-*"):
            notes.append(f"{name} is from before a reset; {expected} was graded")
            del work[name]
    worked = [name for name in work if work[name]]
    # One file can stand for the others only if it holds all that they hold.
    complete = [name for name in work if all(other <= work[name] for other in work.values())]
    if not complete:
        raise NotGraded(f"{' and '.join(worked)} hold different work; keep one of them")
    chosen = expected if expected in complete else complete[0]
    notes += damaged
    if len(worked) > 1:
        notes.append(f"{' and '.join(worked)} hold work; {chosen} has all of it and was graded")
    elif chosen != expected:
        notes.append(f"{chosen} was graded in place of {expected}")
    return copies[chosen]


def _work(cells: list[Cell], lesson: Lesson) -> set[tuple[str, str]]:
    """The answers and the code that the student wrote."""
    released = {cell.source.strip() for cell in lesson.notebook.cells} | {""}
    return {
        (cell.grade_id, cell.source.strip())
        for cell in cells
        if cell.source.strip() not in released
        and (cell.grade_id in lesson.stubs or cell.kind == "code")
    }


def _read_cells(path: Path, lesson: Lesson) -> list[Cell]:
    """The cells of a copy of the lesson, or none for some other notebook."""
    if path.stat().st_size > NOTEBOOK_MB * 2**20:
        raise NotGraded(f"is over {NOTEBOOK_MB} MB; clear its outputs")
    if not (content := path.read_bytes()).strip():
        raise NotGraded("is empty")
    try:
        cells = [_cell(raw, lesson) for raw in json.loads(content)["cells"]]
    except UnicodeDecodeError as error:
        raise NotGraded(f"is not UTF-8 text, as a notebook must be ({error})") from error
    except (ValueError, RecursionError) as error:
        raise NotGraded(f"is cut off, or is not a notebook ({error})") from error
    except (KeyError, TypeError, AttributeError) as error:
        raise NotGraded("is not a notebook of format 4") from error
    if any(cell.grade_id in lesson.stubs for cell in cells):
        return cells
    tests = {cell.source for cell in lesson.notebook.cells if is_test(cell)}
    if any(cell.source in tests for cell in cells):
        raise NotGraded("has no answer cell left: cell metadata and cell ids are both gone")
    return []


def _cell(raw: dict[str, Any], lesson: Lesson) -> Cell:
    metadata = raw.get("metadata") or {}
    # Colab keeps a cell's id in its metadata.
    ids = (metadata.get("nbgrader") or {}).get("grade_id"), raw.get("id"), metadata.get("id")
    source = "".join(raw["source"]).replace("\r\n", "\n")
    return Cell(
        kind=raw["cell_type"],
        source=source.encode("utf-8", "replace").decode("utf-8"),  # JSON allows half a character
        grade_id=next((name for name in ids if name in lesson.graded_cells), ""),
        attachments=dict(raw.get("attachments") or {}),
    )
