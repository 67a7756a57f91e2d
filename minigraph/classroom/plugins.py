"""Plugs this package into nbgrader. A course's nbgrader_config.py calls `switch_on`."""

import glob
import os
from typing import Any

import click
from nbconvert.exporters import NotebookExporter
from nbgrader.converters import Autograde, BaseConverter, GenerateFeedback, NbGraderException
from traitlets.config import Config

from minigraph.classroom.exchange import Collect, ReleaseFeedback
from minigraph.classroom.folders import matching
from minigraph.classroom.marks import Export
from minigraph.classroom.pipeline import grade_all
from minigraph.classroom.settings import LONG_SECONDS


def switch_on(c: Config) -> None:
    c.Autograde.exporter_class = Pipeline
    c.ExchangeFactory.collect = Collect
    c.ExchangeFactory.release_feedback = ReleaseFeedback
    c.ExportApp.plugin_class = Export
    c.Validator.Execute.timeout = LONG_SECONDS  # Validate runs the capstone and every demonstration
    # No setting reaches this step, in which nbgrader takes a student's id for a pattern.
    Autograde.init_notebooks = GenerateFeedback.init_notebooks = _find_notebooks


class Pipeline(NotebookExporter):
    """nbgrader makes its exporter just before its loop over submissions. This one takes it over."""

    parent: Any  # the Autograde converter

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.parent.convert_notebooks = self._grade

    def _grade(self) -> None:
        log, failures = self.parent.log, 0
        try:
            for lesson, student, record in grade_all(self.parent):
                if record is None:
                    log.info("%s, %s: up to date", lesson, student)
                elif record.problem:
                    failures += 1
                    log.error("%s, %s: not graded: %s", lesson, student, record.problem)
                else:
                    log.info("%s, %s: graded", lesson, student)
                    for note in record.notes:
                        log.warning("%s, %s: %s", lesson, student, note)
            if failures:
                raise click.ClickException(f"{failures} not graded.")
        except click.ClickException as error:
            log.error("%s", error.message)
            raise NbGraderException(error.message) from None


def _find_notebooks(converter: BaseConverter) -> None:
    """As nbgrader does it, but `a[1]` is found, and never taken for `a1`."""
    course, step = converter.coursedir, converter._input_directory
    converter.assignments = {}
    for lesson, student in matching(course, step):
        folder = course.format_path(step, student, lesson)
        if found := glob.glob(os.path.join(glob.escape(folder), f"{course.notebook_id}.ipynb")):
            converter.assignments[folder] = found
    if not converter.assignments and converter.exporter_class is not Pipeline:
        BaseConverter.init_notebooks(converter)  # for its error message
