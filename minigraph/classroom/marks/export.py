"""The marks as spreadsheets."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from nbgrader import api
from nbgrader.plugins import ExportPlugin

from minigraph.classroom.marks.standings import standings


def write_csv(path: Path, rows: Iterable[Iterable[Any]]) -> None:
    """Text that a spreadsheet would take for a formula gets an apostrophe before it."""
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        csv.writer(file).writerows(
            [f"'{v}" if isinstance(v, str) and v.startswith(tuple("=+-@\t\r")) else v for v in row]
            for row in rows
        )


class Export(ExportPlugin):
    """`nbgrader export`, with its usual columns and then a status. Ungraded work has no score."""

    def export(self, gradebook: api.Gradebook) -> None:
        header = (
            "assignment duedate timestamp student_id last_name first_name email "
            "raw_score late_submission_penalty score max_score status unmarked"
        )
        rows: list[list[Any]] = [header.split()]
        people = {s.id: (s.last_name, s.first_name, s.email) for s in gradebook.students}
        for lesson in gradebook.assignments:
            if self.assignment and lesson.name not in map(str, self.assignment):
                continue
            rows += [
                [lesson.name, lesson.duedate, s.timestamp, s.student]
                + [*people.get(s.student, (None, None, None))]
                + [s.raw_score, s.penalty, s.score, lesson.max_score, s.status, s.unmarked]
                for s in standings(self.parent.coursedir, gradebook, lesson.name)
                if not self.student or s.student in map(str, self.student)
            ]
        self.log.info("Exporting grades to %s", self.to or "grades.csv")
        write_csv(Path(self.to or "grades.csv"), rows)
