"""Builds the notebook that is graded: the instructor's cells, with the student's work put in.

Nothing of a submitted cell survives but its text, so no tag, id or output can sway a mark.
"""

from collections import Counter
from dataclasses import dataclass

from nbformat import NotebookNode, from_dict
from nbgrader.utils import is_solution

from minigraph.classroom import inert
from minigraph.classroom.lesson import Lesson, grade_id, is_test
from minigraph.classroom.submission import Cell
from minigraph.study.scopes import names_in


@dataclass
class Rebuilt:
    cells: list[NotebookNode]
    to_run: list[NotebookNode]
    notes: list[str]


def rebuild(submitted: list[Cell], lesson: Lesson) -> Rebuilt:
    notes: list[str] = []
    cells = _adopt(submitted, lesson, notes)
    missing = _put_back(cells, lesson, notes)
    _put_in_order(cells, lesson, notes)
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
        cell.source = lesson.tests.get(grade_id(cell), cell.source)
    # A stub that was put back stays idle: the answer may be in a cell of the student's own.
    code = [
        cell
        for cell in cells
        if cell.cell_type == "code" and grade_id(cell) not in missing & lesson.stubs.keys()
    ]
    demos = [cell.source for cell in code if _is_demo(cell)]
    needed = needed_demos(demos, [cell.source for cell in code if not _is_demo(cell)])
    return Rebuilt(cells, [c for c in code if not _is_demo(c) or c.source in needed], notes)


def _is_demo(cell: NotebookNode) -> bool:
    return not grade_id(cell) and "demo" in cell.metadata.get("tags", [])


def _is_own(cell: NotebookNode) -> bool:
    return "own" in cell.metadata.get("tags", [])


def _adopt(submitted: list[Cell], lesson: Lesson, notes: list[str]) -> list[NotebookNode]:
    """Turn each submitted cell into the lesson's cell that it stands for, or into an own cell."""
    plain = {(c.cell_type, c.source.strip()): c for c in lesson.notebook.cells if not grade_id(c)}
    locked = {c.source.strip() for key, c in lesson.graded_cells.items() if key not in lesson.stubs}
    copies = Counter(cell.grade_id for cell in submitted if cell.grade_id)
    notes += [f"{key} appears {n} times; the last counts" for key, n in copies.items() if n > 1]
    cells = []
    for cell in submitted:
        text = cell.source.strip()
        if not cell.grade_id:
            if original := plain.get((cell.kind, text)):
                cells.append(from_dict(original))
            elif text and text not in locked:
                cells.append(_own(cell))
            continue
        original = lesson.graded_cells[cell.grade_id]
        edited = text != original.source.strip()
        copies[cell.grade_id] -= 1
        if counts := not copies[cell.grade_id]:
            cells.append(from_dict(original))
        if counts and is_solution(original):
            if cell.kind != original.cell_type:
                notes.append(f"{cell.grade_id} was turned back into a {original.cell_type} cell")
            if edited:
                cells[-1].update(_content(original.cell_type, cell))
        elif edited:
            if counts:
                notes.append(f"{cell.grade_id} had been edited, and was restored")
            # The top half of a split answer, or an import added to the set-up, is still needed.
            if not is_test(original):
                cells.append(_own(cell))
    return cells


def _own(cell: Cell) -> NotebookNode:
    kind = "code" if cell.kind == "code" else "markdown"
    return from_dict({"cell_type": kind, "metadata": {"tags": ["own"]}, **_content(kind, cell)})


def _content(kind: str, cell: Cell) -> dict[str, object]:
    if kind == "code":
        return {"source": cell.source, "outputs": [], "execution_count": None}
    return inert.markdown(cell.source, cell.attachments)


def _put_back(cells: list[NotebookNode], lesson: Lesson, notes: list[str]) -> set[str]:
    """Restore each deleted graded cell, after the one that it follows in the lesson."""
    missing = lesson.graded_cells.keys() - {grade_id(cell) for cell in cells}
    previous = ""
    for key, original in lesson.graded_cells.items():
        if key in missing:
            state = "counts as unanswered" if key in lesson.stubs else "was put back"
            notes.append(f"{key} was missing, and {state}")
            place = _place(cells, previous) + 1 if previous else 0
            cells.insert(
                _past_own(cells, place) if is_test(original) else place, from_dict(original)
            )
        previous = key
    return missing


def _put_in_order(cells: list[NotebookNode], lesson: Lesson, notes: list[str]) -> None:
    """Keep the student's order, but with the set-up first and each test after its answer."""
    answer = ""
    for key, original in lesson.graded_cells.items():
        if key in lesson.stubs and original.cell_type == "code":
            answer = key
        elif key == "setup":
            code = [n for n, cell in enumerate(cells) if cell.cell_type == "code"]
            if any(n < _place(cells, key) and not _is_own(cells[n]) for n in code):
                cells.insert(code[0], cells.pop(_place(cells, key)))
                notes.append("setup was moved back to the top")
        elif answer and is_test(original) and not _sees(cells, key, answer):
            test = cells.pop(_place(cells, key))
            cells.insert(_past_own(cells, _place(cells, answer) + 1), test)
            notes.append(f"{key} was moved back below its answer")


def _sees(cells: list[NotebookNode], test: str, answer: str) -> bool:
    """Whether the test comes after its answer, and before any other answer of the same name."""
    start, end = _place(cells, answer), _place(cells, test)
    return start < end and not any(
        names_in(cell.source).defined & names_in(cells[end].source).used
        for cell in cells[start + 1 : end]
        if is_solution(cell) and cell.cell_type == "code"
    )


def _place(cells: list[NotebookNode], key: str) -> int:
    return next(number for number, cell in enumerate(cells) if grade_id(cell) == key)


def _past_own(cells: list[NotebookNode], place: int) -> int:
    while place < len(cells) and _is_own(cells[place]):
        place += 1
    return place


def needed_demos(demos: list[str], others: list[str]) -> set[str]:
    """The demonstrations that define, or may change, something that the other cells use."""
    wanted = {name for source in others for name in names_in(source).used}
    made_by_demos = {name for source in demos for name in names_in(source).defined}
    needed: set[str] = set()
    while more := [
        source
        for source in set(demos) - needed
        if wanted & made_by_demos & (names_in(source).defined | names_in(source).used)
    ]:
        needed.update(more)
        wanted.update(*(names_in(source).used for source in more))
    return needed | {source for source in demos if "import *" in source}
