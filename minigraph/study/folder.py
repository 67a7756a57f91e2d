"""A learner's folder: where it is, and how files in it change without work being lost."""

import itertools
import sys
from pathlib import Path
from typing import Any

from minigraph.study import catalogue

MARKER = ".minigraph"
LIBRARY = "mylib"
_COURSE_FOLDERS = ("solutions", "exercises", "submitted", "autograded", "feedback")


def current_folder() -> Path | None:
    """The learner's folder that Python stands in, or that its kernel stood in before a `%cd`."""
    started_in = getattr(notebook_shell(), "starting_dir", None)
    return locate(Path.cwd()) or (locate(Path(started_in)) if started_in else None)


def notebook_shell() -> Any:
    """The IPython shell that is running, or None. A plain script does not have to load IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def locate(place: Path) -> Path | None:
    """The learner's folder that `place` is in.

    `start` marks one. A student who fetches lessons from a class has only the lessons to go by.
    """
    place = place.resolve()
    if is_course_material(place):
        return None
    lessons = catalogue.names()
    if place.name not in lessons and any((place / name).is_dir() for name in lessons):
        return place
    for folder in (place, *place.parents):
        if folder.name in lessons and (folder / f"{folder.name}.ipynb").exists():
            return folder.parent
        if (folder / MARKER).is_dir():
            return folder
        if folder == catalogue.clone():
            break
    return None


def is_course_material(place: Path) -> bool:
    """Whether `place` is among the notebooks that a clone or a class hands out or grades."""
    place = place.resolve()
    return place.is_relative_to(catalogue.exercises_folder()) or any(
        folder.name in _COURSE_FOLDERS and (folder.parent / "solutions").is_dir()
        for folder in (place, *place.parents)
    )


def write(folder: Path, relative: str, content: bytes) -> None:
    """Write elsewhere and then rename, so nobody reads half a file. The caller holds the lock."""
    draft, target = folder / MARKER / "draft", folder / relative
    draft.write_bytes(content)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft.replace(target)


def set_aside(path: Path) -> Path:
    """Move a file to the first free name like `name-kept-1.py`. The caller holds the lock."""
    names = (path.with_stem(f"{path.stem}-kept-{n}") for n in itertools.count(1))
    return path.rename(next(name for name in names if not name.exists()))
