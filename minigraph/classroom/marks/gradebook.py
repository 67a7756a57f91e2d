"""Writes a lesson's marks into nbgrader's gradebook, in one transaction per submission.

nbgrader's own SaveAutoGrades commits once per cell, which takes longer than the grading.
"""

import re
from datetime import datetime
from typing import Any

from nbformat import NotebookNode
from nbgrader import api
from nbgrader.utils import compute_checksum, determine_grade, is_grade, is_solution

from minigraph.classroom.course.assignment import Assignment, grade_id, is_test


def can_store(student: str) -> bool:
    """Bytes of a folder's name that are not text reach Python as surrogates, which SQL refuses."""
    return not re.search(r"[\ud800-\udfff]", student)


class GradebookWriter:
    def __init__(self, book: api.Gradebook, assignment: Assignment) -> None:
        self.book, self.db, self.assignment = book, book.db, assignment
        notebook = book.find_notebook(assignment.notebook_name, assignment.name)
        self._assignment_id, self._notebook_id = notebook.assignment_id, notebook.id
        self._graded = {c.id: c.name for c in notebook.grade_cells + notebook.task_cells}
        self._commented = {c.id: c.name for c in notebook.solution_cells + notebook.task_cells}

    def find(self, student: str) -> Any:
        if not can_store(student):
            return None
        query = self.db.query(api.SubmittedAssignment)
        return query.filter_by(assignment_id=self._assignment_id, student_id=student).one_or_none()

    def knows(self, student: str) -> bool:
        return self.db.get(api.Student, student) is not None

    def save(
        self,
        student: str,
        cells: list[NotebookNode],
        test_points: dict[str, float],
        timestamp: datetime | None,
        changed: bool,
    ) -> tuple[bool, bool]:
        """Save the marks. Returns whether the work is late, and whether it was flagged."""
        by_id = {grade_id(cell): cell for cell in cells}
        written = {key: cell for key, cell in by_id.items() if is_grade(cell) and not is_test(cell)}
        scores = {key: determine_grade(cell)[0] for key, cell in written.items()} | test_points
        submission = self.find(student) or self._add(student)
        submission.timestamp = timestamp
        notebook, grades, comments = self._rows(submission)
        notebook.late_submission_penalty = None
        for grade in grades:
            score = scores.get(self._graded[grade.cell_id])
            if grade.manual_score is None:
                grade.needs_manual_grade = score is None
            elif changed or score != grade.auto_score:
                grade.needs_manual_grade = True
            grade.auto_score = score
        for comment in comments:
            cell = by_id[self._commented[comment.cell_id]]
            blank = is_solution(cell) and cell.metadata.nbgrader.checksum == compute_checksum(cell)
            comment.auto_comment = "No response." if blank else None
        if flagged := changed and _marked_by_hand(grades, comments):
            notebook.flagged = True
        late = timestamp is not None and submission.total_seconds_late > 0
        self.db.commit()
        return late, flagged

    def withdraw(self, student: str) -> None:
        """Take back earlier automatic marks, and keep all that a person entered."""
        if (submission := self.find(student)) is None:
            return
        notebook, grades, comments = self._rows(submission)
        if _marked_by_hand(grades, comments) or submission.extension:
            notebook.flagged, notebook.late_submission_penalty = True, None
            for grade in grades:
                grade.auto_score, grade.needs_manual_grade = None, True
            self.db.commit()
        else:
            self.book.remove_submission(self.assignment.name, student)

    def _add(self, student: str) -> Any:
        if not self.knows(student):
            self.db.add(api.Student(id=student))
        submission = api.SubmittedAssignment(assignment_id=self._assignment_id, student_id=student)
        notebook = api.SubmittedNotebook(notebook_id=self._notebook_id, assignment=submission)
        notebook.grades = [api.Grade(cell_id=cell) for cell in self._graded]
        notebook.comments = [api.Comment(cell_id=cell) for cell in self._commented]
        self.db.add(submission)
        self.db.flush()
        return submission

    def _rows(self, submission: Any) -> tuple[Any, list[Any], list[Any]]:
        """A submission's notebook, grades and comments.

        The gradebook's indexes start with the cell. Asking by notebook alone would read the whole
        table, and make a large class quadratic.
        """
        notebook = (
            self.db.query(api.SubmittedNotebook)
            .filter_by(notebook_id=self._notebook_id, assignment_id=submission.id)
            .one()
        )
        grades, comments = (
            self.db.query(row).filter(row.cell_id.in_(cells), row.notebook_id == notebook.id).all()
            for row, cells in ((api.Grade, self._graded), (api.Comment, self._commented))
        )
        return notebook, grades, comments


def _marked_by_hand(grades: list[Any], comments: list[Any]) -> bool:
    marks = any(grade.manual_score is not None or grade.extra_credit for grade in grades)
    return marks or any(comment.manual_comment for comment in comments)
