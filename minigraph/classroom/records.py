"""What grading found beyond the marks: one small file a submission, under records/."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from minigraph.classroom.folders import folder_of


@dataclass
class Record:
    work: str = ""  # the submission's fingerprint
    terms: str = ""  # a digest of the lesson and the limits; empty until the marks are all saved
    problem: str = ""  # why it is not graded
    notes: list[str] = field(default_factory=list)
    mistakes: dict[str, str] = field(default_factory=dict)  # by test


def read_record(course: CourseDirectory, lesson: str, student: str) -> Record:
    path = _path(course, lesson, student)
    return Record(**json.loads(path.read_bytes())) if path.exists() else Record()


def write_record(course: CourseDirectory, lesson: str, student: str, record: Record) -> None:
    path = _path(course, lesson, student)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    draft.write_text(json.dumps(asdict(record), indent=1), encoding="utf-8")
    draft.replace(path)


def _path(course: CourseDirectory, lesson: str, student: str) -> Path:
    return folder_of(course, "records", student, lesson) / "record.json"
