"""A learner's folder, progress and own library. Lessons use just `begin` and `toolkit`.

Both import what they need when called, so that the commands in this package start quickly.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from minigraph.study.pieces import Toolkit


def begin() -> None:
    """If this notebook is in a learner's folder, keep the answers that pass there."""
    from minigraph.check import under_grading
    from minigraph.checker import answer_store
    from minigraph.study.folder import locate
    from minigraph.study.shelf import shelf_of

    if not under_grading() and (folder := locate(Path.cwd())):
        answer_store.use(shelf_of(folder))


def toolkit(module: str | None = None) -> Toolkit:
    """The pieces to train with: the learner's where they passed and are quick enough.

    A notebook is told which is which. A module of the learner's package passes its `__file__`.
    """
    from minigraph.check import given, under_grading
    from minigraph.study.pieces import Toolkit
    from minigraph.study.shelf import FolderShelf

    if module is not None and not under_grading():
        return Toolkit(FolderShelf(Path(module).resolve().parents[1]).recall)
    mine = Toolkit(given)
    print(mine)
    return mine
