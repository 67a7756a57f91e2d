"""Grades one lesson's submissions: makes jobs of each, and saves what the jobs return."""

import hashlib
import posixpath
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import rmtree

from minigraph.classroom.course.assignment import grade_id, load_assignment
from minigraph.classroom.course.folders import folder_of, share_with_group
from minigraph.classroom.grading.graded_notebook import GradedNotebook, fill_in
from minigraph.classroom.grading.rebuild import RebuiltNotebook
from minigraph.classroom.grading.run_order import CellRun, run_order
from minigraph.classroom.grading.split_tests import plan_tests
from minigraph.classroom.grading.written_answers import gather_written_answers
from minigraph.classroom.intake.submission import Submission, read_submission, submission_hash
from minigraph.classroom.marks.gradebook import GradebookWriter, can_store
from minigraph.classroom.marks.records import GradingRecord, read_record, write_record
from minigraph.classroom.pages.pictures import PictureFiles
from minigraph.classroom.sandbox.job import Job, NotGraded, Step, write_files
from minigraph.classroom.sandbox.runner import Results
from minigraph.classroom.settings import Grading


@dataclass
class PreparedNotebook:
    file_name: str
    rebuilt: RebuiltNotebook
    runs: list[CellRun]
    job: Job


@dataclass
class PreparedSubmission:
    student: str
    hash: str
    submission: Submission
    notebooks: list[PreparedNotebook]


class Grader:
    def __init__(self, converter: Autograde, book: Gradebook, name: str) -> None:
        self.converter, self.course = converter, converter.coursedir
        self.settings = Grading(parent=converter)
        editable = converter.exclude_overwriting.get(name, [])
        self.assignment = load_assignment(self.course, book, name, editable)
        self.tests = plan_tests(self.assignment)
        self.gradebook = GradebookWriter(book, self.assignment)

    def prepare(self, student: str) -> PreparedSubmission | None:
        """The student's work, ready to run, or None if the marks are up to date."""
        if not can_store(student):
            raise NotGraded("its folder's name is not text in this system's encoding; rename it")
        folder = self._folder(self.course.submitted_directory, student)
        current_hash = submission_hash(folder, self.course.ignore)
        record = read_record(self.course, self.assignment.name, student)
        if (
            not self.converter.force
            and record.submission_hash == current_hash
            and record.settings_hash == self._settings_hash(student)
            and self._notebook_path(student).exists()
        ):
            return None
        if not self.converter.create_student and not self.gradebook.knows(student):
            raise NotGraded("the gradebook has no such student")
        self.converter.notebooks = [str(path) for path in folder.glob("*.ipynb")]
        self.converter.run_pre_convert_hook()
        submission = read_submission(folder, self.course.ignore, self.assignment)
        notebooks = [self._prepare_notebook(submission, name) for name in submission.notebooks]
        return PreparedSubmission(student, current_hash, submission, notebooks)

    def save(self, work: PreparedSubmission, results: list[Results | NotGraded]) -> GradingRecord:
        """Save the notebook and the marks. The record comes last: until then, a rerun redoes it."""
        student, submission, name = work.student, work.submission, self.assignment.name
        graded, notes = self._best(work.notebooks, results)
        notes = submission.notes + notes + graded.notes
        notebook = graded.to_notebook(notes)
        changed = self._clear(student).submission_hash != work.hash

        path = self._notebook_path(student)
        text = nbformat.writes(notebook).encode("utf-8", "replace")
        files = self.assignment.files | submission.exchange_files | {path.name: text}
        write_files(files, path.parent)
        self.converter.set_permissions(name, student)
        share_with_group(self.course, path.parent)

        is_late, is_flagged = self.gradebook.save(
            student, notebook.cells, graded.points, submission.timestamp, changed
        )
        if is_late:
            AssignLatePenalties(parent=self.converter).preprocess(notebook, self._about(student))
        if is_flagged:
            notes.append("the work changed after it was marked by hand; look at it again")
        record = GradingRecord(work.hash, self._settings_hash(student), "", notes, graded.mistakes)
        write_record(self.course, name, student, record)
        self.converter.notebooks = [str(path)]
        self.converter.run_post_convert_hook()
        return record

    def refuse(self, student: str, problem: str) -> GradingRecord:
        """Leave no stale marks or feedback, and record why there are no new ones."""
        record = GradingRecord(self._clear(student).submission_hash, problem=problem)
        self.gradebook.withdraw(student)
        write_record(self.course, self.assignment.name, student, record)
        return record

    def _prepare_notebook(self, submission: Submission, name: str) -> PreparedNotebook:
        assignment, settings = self.assignment, self.settings
        folder = name.removesuffix(posixpath.basename(name))
        beside = {path.removeprefix(folder): data for path, data in submission.files.items()}
        # No submitted file or package may take the place of one of the instructor's.
        files = {
            path: content
            for path, content in beside.items()
            if path not in assignment.files
            and path.split("/")[0].split(".")[0] not in assignment.modules
        }
        rebuilt = RebuiltNotebook(submission.notebooks[name], assignment, PictureFiles(files))
        gather_written_answers(rebuilt, name, submission.notebooks)
        runs = run_order(rebuilt)
        job = Job(
            [self._step(run) for run in runs],
            submitted_files=files,
            instructor_files=assignment.files,
            instructor_modules=assignment.modules,
            private_folders=[self.course.root],
            total_seconds=settings.total_seconds,
            memory_mb=settings.memory_mb,
            allow_unconfined=settings.allow_unconfined,
        )
        return PreparedNotebook(name, rebuilt, runs, job)

    def _step(self, run: CellRun) -> Step:
        name = grade_id(run.cell.node)
        seconds = self.settings.long_cells.get(name, self.settings.cell_seconds)
        return Step(self.tests.get(name, run.cell.node.source), seconds, run.retry_of)

    def _best(
        self, notebooks: list[PreparedNotebook], all_results: list[Results | NotGraded]
    ) -> tuple[GradedNotebook, list[str]]:
        """The notebook that earns the most, and notes that say how it was chosen."""
        graded, failures = [], {}
        for notebook, results in zip(notebooks, all_results, strict=True):
            if isinstance(results, NotGraded):
                failures[notebook.file_name] = results
            else:
                graded.append(fill_in(notebook.file_name, notebook.rebuilt, notebook.runs, results))
        if not graded:
            raise next(iter(failures.values()))
        best = max(graded, key=lambda notebook: notebook.total)
        notes = [f"{name} was not graded: {reason}" for name, reason in failures.items()]
        expected = f"{self.assignment.notebook_name}.ipynb"
        if len(graded) > 1:
            totals = ", ".join(f"{each.file_name} earns {each.total:g}" for each in graded)
            notes.append(f"several notebooks hold work ({totals}); {best.file_name} counts")
        elif best.file_name != expected:
            notes.append(f"{best.file_name} was graded in place of {expected}")
        return best, notes

    def _settings_hash(self, student: str) -> str:
        """A hash of all that a mark depends on, other than the work."""
        saved = self.gradebook.find(student)
        limits = self.settings.cell_seconds, self.settings.long_cells, self.settings.memory_mb
        penalty = self.converter.config.LateSubmissionPlugin.get("penalty_method")
        lateness = saved and (saved.total_seconds_late, penalty)
        facts = self.assignment.content_hash, limits, lateness
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    def _clear(self, student: str) -> GradingRecord:
        """Remove what an earlier grading made, and return its record."""
        old = read_record(self.course, self.assignment.name, student)
        if old.settings_hash:
            unfinished = GradingRecord(old.submission_hash)
            write_record(self.course, self.assignment.name, student, unfinished)
        for step in self.course.autograded_directory, self.course.feedback_directory:
            if (folder := self._folder(step, student)).exists():
                rmtree(str(folder))
        return old

    def _about(self, student: str) -> dict[str, Any]:
        names = {"assignment": self.assignment.name, "notebook": self.assignment.notebook_name}
        return {"nbgrader": names | {"student": student, "db_url": self.course.db_url}}

    def _folder(self, step: str, student: str) -> Path:
        return folder_of(self.course, step, student, self.assignment.name)

    def _notebook_path(self, student: str) -> Path:
        folder = self._folder(self.course.autograded_directory, student)
        return folder / f"{self.assignment.notebook_name}.ipynb"
