"""Each student's standing in a lesson: whether their work is graded, and its marks."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import temp_attrs

from minigraph.classroom.course.folders import folder_of, matching
from minigraph.classroom.intake.submission import submission_hash
from minigraph.classroom.marks.records import GradingRecord, read_record

GRADED, NOT_GRADED, NOT_SUBMITTED = "graded", "not graded", "not submitted"


@dataclass
class Standing:
    """Only graded work has marks. Any other student has none, which is not the same as 0."""

    student: str
    status: str
    notes: list[str] = field(default_factory=list)
    mistakes: dict[str, str] = field(default_factory=dict)
    marks: dict[str, float | None] = field(default_factory=dict)  # None: to be marked by hand
    penalty: float | None = None
    timestamp: Any = None

    @property
    def raw_score(self) -> float | None:
        return sum(mark or 0.0 for mark in self.marks.values()) if self.status == GRADED else None

    @property
    def score(self) -> float | None:
        return None if self.raw_score is None else max(0.0, self.raw_score - (self.penalty or 0))

    @property
    def unmarked(self) -> int:
        return sum(mark is None for mark in self.marks.values())


def standings(course: CourseDirectory, book: api.Gradebook, lesson: str) -> list[Standing]:
    """For everyone who is in the gradebook or handed the lesson in."""
    with temp_attrs(course, assignment_id=lesson, student_id="*"):
        submitted = {student for _, student in matching(course, course.submitted_directory)}
    saved = _saved(book, lesson)
    result = []
    for student in sorted(submitted | {student.id for student in book.students}):
        record = read_record(course, lesson, student)
        if student in submitted and (problem := _problem(course, lesson, student, record, saved)):
            result.append(Standing(student, NOT_GRADED, [problem]))
        elif student in saved and not record.problem:
            result.append(
                Standing(student, GRADED, record.notes, record.mistakes, **saved[student])
            )
        else:
            result.append(Standing(student, NOT_SUBMITTED))
    return result


def _problem(
    course: CourseDirectory, lesson: str, student: str, record: GradingRecord, saved: dict[str, Any]
) -> str:
    if record.problem:
        return record.problem
    if student not in saved or not record.settings_hash:
        return "grading has not reached it yet"
    folder = folder_of(course, course.submitted_directory, student, lesson)
    is_unchanged = submission_hash(folder, course.ignore) == record.submission_hash
    return "" if is_unchanged else "it changed after grading"


def _saved(book: api.Gradebook, lesson: str) -> dict[str, dict[str, Any]]:
    """The whole lesson's marks, in one query."""
    rows = (
        book.db.query(
            api.SubmittedAssignment.student_id,
            api.SubmittedAssignment.timestamp,
            api.SubmittedNotebook.late_submission_penalty,
            api.BaseCell.name,
            api.Grade.score,
            api.Grade.auto_score.is_(None) & api.Grade.manual_score.is_(None),
        )
        .select_from(api.Grade)
        .join(api.Grade.cell)
        .join(api.Grade.notebook)
        .join(api.SubmittedNotebook.assignment)
        .filter(api.SubmittedAssignment.assignment_id == book.find_assignment(lesson).id)
    )
    saved: dict[str, dict[str, Any]] = defaultdict(lambda: {"marks": {}})
    for student, timestamp, penalty, cell, score, unmarked in rows:
        saved[student].update(timestamp=timestamp, penalty=penalty or 0.0)
        saved[student]["marks"][cell] = None if unmarked else score
    return dict(saved)
