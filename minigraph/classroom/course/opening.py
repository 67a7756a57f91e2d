"""Opens a course folder as nbgrader's own commands would."""

import logging
import os
import sysconfig
from pathlib import Path

import click
from jupyter_core.application import JupyterApp
from nbgrader.api import Gradebook
from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory

from minigraph.study import catalogue

CONFIG = "nbgrader_config.py"


def open_course(root: Path) -> NbGrader:
    """An nbgrader application with the course's settings. It logs errors only."""
    if not (root / CONFIG).is_file():
        raise click.ClickException(
            f"{root} is not a course: it has no {CONFIG}. `minigraph class init DIR` makes one."
        )
    # A new gradebook runs `alembic`, which is off the PATH unless the environment is activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    app = NbGrader(log_level=logging.ERROR, raise_config_file_errors=True)
    try:
        load = super(JupyterApp, app).load_config_file  # nbgrader's own would hide errors
        load(CONFIG, path=[str(root), *app.config_file_paths])
    except Exception as error:  # the file is the instructor's own Python
        raise click.ClickException(f"{root / CONFIG} can't be loaded: {error!r}") from error
    app.coursedir = CourseDirectory(parent=app)
    return app


def open_gradebook(course: CourseDirectory) -> Gradebook:
    return Gradebook(course.db_url, course.course_id)


def find_lesson(course: CourseDirectory, wanted: str) -> str:
    """The lesson that is meant by `06-backward`, `06` or `6`."""
    with open_gradebook(course) as book:
        names = sorted(lesson.name for lesson in book.assignments)
    return catalogue.find_lesson(wanted, names)
