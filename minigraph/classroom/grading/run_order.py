"""Decides which cells of a rebuilt notebook run, and in which order.

First the notebook runs from top to bottom, as the student arranged it. But a kernel lets a student
run cells in any order. So a test that failed gets another try after each likely order of the cells
that it depends on. Its best result counts.
"""

from collections.abc import Iterable
from typing import NamedTuple

from minigraph.classroom.course.assignment import Assignment, grade_id, is_test
from minigraph.classroom.grading.rebuild import RebuiltCell, RebuiltNotebook
from minigraph.study.global_names import names_in

MOST_COPIES_RETRIED = 5


class CellRun(NamedTuple):
    cell: RebuiltCell
    #: The test that this run gives another try, if it is not part of the first pass.
    retry_of: str = ""


def run_order(notebook: RebuiltNotebook) -> list[CellRun]:
    assignment = notebook.assignment
    # A blank answer that was put back does not run: it would replace one in the student's own cell.
    code = [
        cell
        for cell in notebook.cells
        if cell.is_code and not (cell.is_restored and cell.copy_of in assignment.stubs)
    ]
    demos = [cell.node.source for cell in code if _is_demo(cell)]
    others = [_full_source(cell, assignment) for cell in code if not _is_demo(cell)]
    needed = _needed_demos(demos, others)
    first_pass = [cell for cell in code if not _is_demo(cell) or cell.node.source in needed]

    runs = [CellRun(cell) for cell in first_pass]
    for test in assignment.tests:
        # An answer that passes on a retry changes what `given` returns for the later ones.
        follows_a_retry = len(runs) > len(first_pass)
        for order in _other_orders(test, first_pass, assignment, follows_a_retry):
            runs += [CellRun(cell, test) for cell in (*order, notebook.cells[notebook.place(test)])]
    return runs


def _is_demo(cell: RebuiltCell) -> bool:
    return not grade_id(cell.node) and "demo" in cell.node.metadata.get("tags", [])


def _full_source(cell: RebuiltCell, assignment: Assignment) -> str:
    return assignment.tests.get(grade_id(cell.node), cell.node.source)


def _needed_demos(demos: list[str], others: list[str]) -> set[str]:
    """The demonstrations that define, or may change, something that the other cells use."""
    wanted = _used(others)
    made_by_demos = {name for source in demos for name in names_in(source).defined}
    needed: set[str] = set()
    while more := [
        source
        for source in set(demos) - needed
        if wanted & made_by_demos & (names_in(source).defined | names_in(source).used)
    ]:
        needed.update(more)
        wanted |= _used(more)
    return needed | {source for source in demos if "import *" in source}


def _used(sources: Iterable[str]) -> set[str]:
    return {name for source in sources for name in names_in(source).used}


def _other_orders(
    test: str, cells: list[RebuiltCell], assignment: Assignment, even_as_written: bool
) -> list[tuple[RebuiltCell, ...]]:
    answers, related = _cells_behind(test, cells, assignment)
    copies = [cell for cell in cells if cell.copy_of == test and is_test(cell.node)]
    places = {cell: place for place, cell in enumerate(cells)}
    tried = {tuple(cell for cell in related if places[cell] < places[copy]) for copy in copies}
    # As the execution counts say that the student ran them.
    orders = [_run_before(copy, related) for copy in copies[:MOST_COPIES_RETRIED]]
    # With the helpers first, wherever they stand, and without an answer cell that is still blank.
    helpers = [cell for cell in related if cell not in answers]
    orders.append((*helpers, *(cell for cell in answers if cell.is_edited)))
    # Without an answer that was turned into text, which is one way to switch off an old version.
    if any(cell.was_converted for cell in related):
        orders.append(tuple(cell for cell in related if not cell.was_converted))
    return [
        order
        for order in dict.fromkeys(orders)
        if any(cell in answers and cell.is_edited for cell in order)
        and (even_as_written or order not in tried)
    ]


def _run_before(test: RebuiltCell, cells: list[RebuiltCell]) -> tuple[RebuiltCell, ...]:
    earlier = [c for c in cells if 0 < (c.execution_count or 0) < (test.execution_count or 0)]
    return tuple(sorted(earlier, key=lambda cell: cell.execution_count or 0))


def _cells_behind(
    test: str, cells: list[RebuiltCell], assignment: Assignment
) -> tuple[list[RebuiltCell], list[RebuiltCell]]:
    """The student's cells that define what a test names, and those plus all that they rely on."""
    tested = _used([assignment.tests[test]]) - names_in(assignment.tests[test]).defined
    answer = assignment.answer_of_test[test]

    # Two exercises can use one name, as a node's forward and backward do.
    rivals = assignment.stubs.keys() - {answer}
    students = [cell for cell in cells if cell.is_own or cell.copy_of in assignment.stubs]
    names = {cell: names_in(cell.node.source) for cell in students}
    candidates = [c for c in students if c.copy_of not in rivals or not names[c].defined & tested]
    related: set[RebuiltCell] = set()
    wanted = tested
    while found := {cell for cell in candidates if names[cell].defined & wanted} - related:
        related |= found
        wanted = {name for cell in found for name in names[cell].used}
    answers = [cell for cell in candidates if names[cell].defined & tested]
    return answers, [cell for cell in candidates if cell in related]
