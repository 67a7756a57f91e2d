"""Grades one lesson's submissions: makes a job of each, and files what the job returns."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import rmtree

from minigraph.classroom import inert
from minigraph.classroom.folders import folder_of
from minigraph.classroom.ledger import Ledger, can_store
from minigraph.classroom.lesson import grade_id, is_test, load_lesson
from minigraph.classroom.rebuild import Rebuilt, rebuild
from minigraph.classroom.records import Record, read_record, write_record
from minigraph.classroom.sandbox.job import CUT, Job, NotGraded, Outcome, Step, lay_out
from minigraph.classroom.settings import Grading
from minigraph.classroom.submission import Submission, fingerprint, read_submission


@dataclass
class Case:
    """A submission on its way through."""

    student: str
    work: str
    submission: Submission
    rebuilt: Rebuilt
    job: Job


class Grader:
    def __init__(self, converter: Autograde, book: Gradebook, name: str) -> None:
        self.converter, self.course = converter, converter.coursedir
        self.settings = Grading(parent=converter)
        editable = converter.exclude_overwriting.get(name, [])
        self.lesson = load_lesson(self.course, book, name, editable)
        self.ledger = Ledger(book, self.lesson)

    def prepare(self, student: str) -> Case | None:
        """The student's case, or None if the marks are up to date."""
        if not can_store(student):
            raise NotGraded("its folder's name is not text in this system's encoding; rename it")
        folder = self._folder(self.course.submitted_directory, student)
        work = fingerprint(folder, self.course.ignore)
        record = read_record(self.course, self.lesson.name, student)
        if (
            not self.converter.force
            and (record.work, record.terms) == (work, self._terms(student))
            and self._notebook_path(student).exists()
        ):
            return None
        if not self.converter.create_student and not self.ledger.knows(student):
            raise NotGraded("the gradebook has no such student")
        self.converter.notebooks = [str(path) for path in folder.glob("*.ipynb")]
        self.converter.run_pre_convert_hook()
        submission = read_submission(folder, self.course.ignore, self.lesson)
        rebuilt = rebuild(submission.cells, self.lesson)
        return Case(student, work, submission, rebuilt, self._job(submission, rebuilt))

    def file(self, case: Case, outcomes: list[Outcome]) -> Record:
        """Save the notebook and the marks. The record comes last: until then, a rerun redoes it."""
        student, submission = case.student, case.submission
        record = Record(case.work, notes=submission.notes + case.rebuilt.notes)
        _fill_in(case.rebuilt, outcomes, record)
        notebook = self._notebook(case.rebuilt, record.notes)
        changed = self._clear(student).work != case.work
        path = self._notebook_path(student)
        text = nbformat.writes(notebook).encode("utf-8", "replace")
        lay_out(self.lesson.files | submission.receipts | {path.name: text}, path.parent)
        self.converter.set_permissions(self.lesson.name, student)
        late, flagged = self.ledger.save(student, notebook.cells, submission.timestamp, changed)
        if late:
            AssignLatePenalties(parent=self.converter).preprocess(notebook, self._about(student))
        if flagged:
            record.notes.append("the work changed after it was marked by hand; look at it again")
        record.terms = self._terms(student)
        write_record(self.course, self.lesson.name, student, record)
        self.converter.notebooks = [str(path)]
        self.converter.run_post_convert_hook()
        return record

    def refuse(self, student: str, problem: str) -> Record:
        """Leave no stale marks or feedback, and record why there are no new ones."""
        record = Record(self._clear(student).work, problem=problem)
        self.ledger.withdraw(student)
        write_record(self.course, self.lesson.name, student, record)
        return record

    def _terms(self, student: str) -> str:
        """A digest of all that a mark depends on, other than the work."""
        saved = self.ledger.find(student)
        limits = self.settings.cell_seconds, self.settings.long_cells, self.settings.memory_mb
        penalty = self.converter.config.LateSubmissionPlugin.get("penalty_method")
        lateness = saved and (saved.total_seconds_late, penalty)
        return hashlib.sha256(repr((self.lesson.digest, limits, lateness)).encode()).hexdigest()

    def _clear(self, student: str) -> Record:
        """Remove what an earlier grading made, and return its record."""
        old = read_record(self.course, self.lesson.name, student)
        if old.terms:
            write_record(self.course, self.lesson.name, student, Record(old.work))
        for step in self.course.autograded_directory, self.course.feedback_directory:
            if (folder := self._folder(step, student)).exists():
                rmtree(str(folder))
        return old

    def _job(self, submission: Submission, rebuilt: Rebuilt) -> Job:
        settings = self.settings
        steps = [
            Step(c.source, settings.long_cells.get(grade_id(c), settings.cell_seconds), is_test(c))
            for c in rebuilt.to_run
        ]
        # No submitted file or package may stand in for one of the instructor's modules.
        files = {
            name: content
            for name, content in submission.files.items()
            if name.split("/")[0].split(".")[0] not in self.lesson.modules
        }
        return Job(
            steps,
            files | self.lesson.files,
            trusted_modules=self.lesson.modules,
            private_folders=[self.course.root],
            total_seconds=settings.total_seconds,
            memory_mb=settings.memory_mb,
            allow_unconfined=settings.allow_unconfined,
        )

    def _notebook(self, rebuilt: Rebuilt, notes: list[str]) -> nbformat.NotebookNode:
        cells = rebuilt.cells
        if notes:
            notice = inert.notice("Notes from grading", notes)
            cells = [nbformat.v4.new_markdown_cell(notice), *cells]
        return nbformat.NotebookNode(self.lesson.notebook, cells=cells, nbformat_minor=5)

    def _about(self, student: str) -> dict[str, Any]:
        names = {"assignment": self.lesson.name, "notebook": self.lesson.notebook_name}
        return {"nbgrader": names | {"student": student, "db_url": self.course.db_url}}

    def _folder(self, step: str, student: str) -> Path:
        return folder_of(self.course, step, student, self.lesson.name)

    def _notebook_path(self, student: str) -> Path:
        folder = self._folder(self.course.autograded_directory, student)
        return folder / f"{self.lesson.notebook_name}.ipynb"


def _fill_in(rebuilt: Rebuilt, outcomes: list[Outcome], record: Record) -> None:
    for count, (cell, outcome) in enumerate(zip(rebuilt.to_run, outcomes, strict=True), 1):
        cell.execution_count = count
        cell.outputs = inert.outputs(outcome, is_test(cell))
        name = grade_id(cell) or f"cell [{count}]"
        if outcome.note:
            record.notes.append(f"{name} {outcome.note}")
        if ["stdout", CUT] in outcome.shown:
            record.notes.append(f"{name} showed too much, and its output was cut")
        if is_test(cell) and not outcome.finished:
            record.mistakes[name] = outcome.mistake
