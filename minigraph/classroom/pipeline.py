"""The one pipeline behind `minigraph class grade`, `nbgrader autograde` and formgrader."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from typing import NamedTuple

import click
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde

from minigraph.classroom.folders import matching
from minigraph.classroom.grader import Case, Grader
from minigraph.classroom.records import Record
from minigraph.classroom.sandbox import runner
from minigraph.classroom.sandbox.job import NotGraded, Outcome
from minigraph.classroom.sandbox.pool import cluster_pool, local_pool
from minigraph.classroom.settings import Grading, require_confinement


class Result(NamedTuple):
    lesson: str
    student: str
    record: Record | None  # None if the marks were up to date


def grade_all(converter: Autograde) -> Iterator[Result]:
    """Grade the submissions that the converter selects, and yield each when it is saved."""
    course, settings = converter.coursedir, Grading(parent=converter)
    if not converter.config.Execute.get("enabled", True):
        raise click.ClickException("Marks come from running the tests: leave out --no-execute.")
    if {"sanitize_preprocessors", "autograde_preprocessors"} & converter.config.Autograde.keys():
        raise click.ClickException(
            "This pipeline replaces Autograde's preprocessors, and would ignore yours. "
            "Remove them from nbgrader_config.py, or remove `switch_on(c)` to grade without it."
        )
    if not (found := matching(course, course.submitted_directory)):
        place = course.format_path(
            course.submitted_directory, course.student_id, course.assignment_id
        )
        raise click.ClickException(f"There is no submission at {place}.")
    if not settings.scheduler and (warning := require_confinement(settings.allow_unconfined)):
        converter.log.error(warning)
    pool = cluster_pool(settings.scheduler) if settings.scheduler else local_pool(settings.workers)
    with Gradebook(course.db_url, course.course_id) as book, pool as (executor, width):
        for name in sorted({lesson for lesson, _ in found}):
            students = [student for lesson, student in found if lesson == name]
            grader = Grader(converter, book, name)
            for student, record in _grade_lesson(grader, students, executor, width):
                yield Result(name, student, record)


def _grade_lesson(
    grader: Grader, students: list[str], executor: Executor, width: int
) -> Iterator[tuple[str, Record | None]]:
    """Only enough cases are held to keep the workers busy, so memory stays flat."""
    running: dict[Future[list[Outcome]], Case] = {}

    def collect(down_to: int) -> Iterator[tuple[str, Record]]:
        while len(running) > down_to:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                case = running.pop(future)
                yield case.student, _settle(grader, case, future)

    for student in students:
        try:
            case = grader.prepare(student)
        except (NotGraded, OSError, RecursionError) as error:
            yield student, grader.refuse(student, _cause(error))
            continue
        if case is None:
            yield student, None
        else:
            running[executor.submit(runner.run, case.job)] = case
            yield from collect(down_to=2 * width)
    yield from collect(down_to=0)


def _settle(grader: Grader, case: Case, future: Future[list[Outcome]]) -> Record:
    if failure := future.exception():
        return grader.refuse(case.student, _cause(failure))
    try:
        return grader.file(case, future.result())
    except ValueError as error:  # nbgrader's, for a test that gives more than its points
        return grader.refuse(case.student, _cause(error))


def _cause(error: BaseException) -> str:
    return str(error) if isinstance(error, NotGraded) else f"{type(error).__name__}: {error}"
