"""What grading found besides the marks: one small file per submission, under records/."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from minigraph.classroom.course.folders import folder_of, share_with_group

RECORDS_DIRECTORY = "records"
#: What version 0.1.0 called two of the fields.
OLD_NAMES = {"work": "submission_hash", "terms": "settings_hash"}


@dataclass
class GradingRecord:
    submission_hash: str = ""
    #: Of the lesson, the limits and the lateness. Empty until the marks are all saved.
    settings_hash: str = ""
    #: Why the submission is not graded.
    problem: str = ""
    notes: list[str] = field(default_factory=list)
    #: The kind of mistake behind each test that lost marks.
    mistakes: dict[str, str] = field(default_factory=dict)


def read_record(course: CourseDirectory, lesson: str, student: str) -> GradingRecord:
    path = _path(course, lesson, student)
    fields = json.loads(path.read_bytes()) if path.exists() else {}
    return GradingRecord(**{OLD_NAMES.get(name, name): value for name, value in fields.items()})


def write_record(course: CourseDirectory, lesson: str, student: str, record: GradingRecord) -> None:
    path = _path(course, lesson, student)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    draft.write_text(json.dumps(asdict(record), indent=1), encoding="utf-8")
    draft.replace(path)
    share_with_group(course, path)


def _path(course: CourseDirectory, lesson: str, student: str) -> Path:
    return folder_of(course, RECORDS_DIRECTORY, student, lesson) / "record.json"
