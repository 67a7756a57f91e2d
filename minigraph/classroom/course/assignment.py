"""The instructor's side of a lesson: the released notebook, the tests and the files beside it."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import click
import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import is_grade, is_solution

from minigraph.classroom.course.folders import entries, folder_of


def grade_id(cell: NotebookNode) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def is_test(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and is_grade(cell) and not is_solution(cell)


@dataclass(frozen=True)
class Assignment:
    name: str
    notebook_name: str
    notebook: NotebookNode  # as released
    tests: dict[str, str]  # with their hidden parts
    solutions: dict[str, str]  # the instructor's own answers
    files: dict[str, bytes]

    @cached_property
    def graded_cells(self) -> dict[str, NotebookNode]:
        """The cells that nbgrader knows, by grade id, in order."""
        return {grade_id(cell): cell for cell in self.notebook.cells if grade_id(cell)}

    @cached_property
    def stubs(self) -> dict[str, str]:
        """The answer cells as students get them."""
        return {name: cell.source for name, cell in self.graded_cells.items() if is_solution(cell)}

    @cached_property
    def answer_of_test(self) -> dict[str, str]:
        """For each test, the last answer cell of code above it."""
        answers, answer = {}, ""
        for name, cell in self.graded_cells.items():
            if is_test(cell):
                answers[name] = answer
            elif is_solution(cell) and cell.cell_type == "code":
                answer = name
        return answers

    @cached_property
    def released_texts(self) -> set[str]:
        """Text that the student did not write."""
        return {cell.source.strip() for cell in self.notebook.cells} | {""}

    @cached_property
    def modules(self) -> list[str]:
        """The instructor's modules that the tests import."""
        tests = "\n".join(self.tests.values())
        imported = set(re.findall(r"^\s*(?:from|import) (\w+)", tests, re.MULTILINE))
        return sorted(n for n in imported if {f"{n}.py", f"{n}/__init__.py"} & self.files.keys())

    @cached_property
    def content_hash(self) -> str:
        return hashlib.sha256(repr((self.notebook, self.tests, self.files)).encode()).hexdigest()


def load_assignment(
    course: CourseDirectory, book: Gradebook, name: str, editable: Collection[str] = ()
) -> Assignment:
    """`editable` holds the paths, within the lesson, of files whose submitted copy counts."""
    remedy = f"Run `nbgrader generate_assignment {name} --force`."
    try:
        known = book.find_assignment(name).notebooks
    except MissingEntry as error:
        raise click.ClickException(f"The gradebook has no lesson {name}. {remedy}") from error
    if len(known) != 1:
        raise click.ClickException(f"{name} has {len(known)} notebooks. A lesson has exactly one.")
    path = folder_of(course, course.release_directory, ".", name) / f"{known[0].name}.ipynb"
    if not path.exists():
        raise click.ClickException(f"{path} is missing. {remedy}")
    notebook = nbformat.read(path, as_version=4)
    sources = {cell.name: cell.source for cell in known[0].source_cells}
    if sources.keys() != set(filter(None, map(grade_id, notebook.cells))):
        raise click.ClickException(f"{path} and the gradebook hold different cells. {remedy}")
    tests = {grade_id(cell): sources[grade_id(cell)] for cell in notebook.cells if is_test(cell)}

    source = folder_of(course, course.source_directory, ".", name)
    left_out = {source / relative for relative in editable}
    files = {
        file.relative_to(source).as_posix(): file.read_bytes()
        for file in entries(source, [*course.ignore, "*.ipynb"])
        if file not in left_out
    }
    return Assignment(name, known[0].name, notebook, tests, _solutions(source / path.name), files)


def _solutions(path: Path) -> dict[str, str]:
    if not path.exists():
        raise click.ClickException(f"{path} is missing. Grading needs the lesson's solutions.")
    cells = nbformat.read(path, as_version=4).cells
    return {grade_id(cell): cell.source for cell in cells if is_solution(cell)}
