"""The instructor's side of a lesson: the released notebook, the tests and the files beside it."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property

import click
import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import is_grade, is_solution

from minigraph.classroom.folders import entries, folder_of


def grade_id(cell: NotebookNode) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def is_test(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and is_grade(cell) and not is_solution(cell)


@dataclass(frozen=True)
class Lesson:
    name: str
    notebook_name: str
    notebook: NotebookNode  # as released
    tests: dict[str, str]  # with their hidden parts
    files: dict[str, bytes]

    @cached_property
    def graded_cells(self) -> dict[str, NotebookNode]:
        """The cells that nbgrader knows, by grade id, in order."""
        return {grade_id(cell): cell for cell in self.notebook.cells if grade_id(cell)}

    @cached_property
    def stubs(self) -> dict[str, str]:
        return {name: cell.source for name, cell in self.graded_cells.items() if is_solution(cell)}

    @cached_property
    def modules(self) -> list[str]:
        """The instructor's modules that the tests import."""
        tests = "\n".join(self.tests.values())
        imported = set(re.findall(r"^\s*(?:from|import) (\w+)", tests, re.MULTILINE))
        return sorted(n for n in imported if {f"{n}.py", f"{n}/__init__.py"} & self.files.keys())

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.notebook, self.tests, self.files)).encode()).hexdigest()


def load_lesson(course: CourseDirectory, book: Gradebook, name: str, editable: list[str]) -> Lesson:
    """`editable` names the files of which the student's copy counts."""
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
    source = folder_of(course, course.source_directory, ".", name)
    files = {
        file.relative_to(source).as_posix(): file.read_bytes()
        for file in entries(source, [*course.ignore, "*.ipynb", *editable])
    }
    notebook = nbformat.read(path, as_version=4)
    sources = {cell.name: cell.source for cell in known[0].source_cells}
    if sources.keys() != set(filter(None, map(grade_id, notebook.cells))):
        raise click.ClickException(f"{path} and the gradebook hold different cells. {remedy}")
    tests = {grade_id(cell): sources[grade_id(cell)] for cell in notebook.cells if is_test(cell)}
    return Lesson(name, known[0].name, notebook, tests, files)
