"""Opens a course folder as nbgrader's own commands would."""

import logging
import os
import re
import sysconfig
from pathlib import Path

import click
from jupyter_core.application import JupyterApp
from nbgrader.api import Gradebook
from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory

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


def gradebook(course: CourseDirectory) -> Gradebook:
    return Gradebook(course.db_url, course.course_id)


def find_lesson(course: CourseDirectory, wanted: str) -> str:
    """The lesson that is meant by `06-backward`, `06` or `6`."""
    with gradebook(course) as book:
        names = sorted(lesson.name for lesson in book.assignments)
    wanted = Path(wanted).name  # a shell completes it to solutions/06-backward/
    numbered = [name for name in names if re.match(rf"0*{re.escape(wanted)}\b", name)]
    found = [wanted] if wanted in names else numbered
    if len(found) != 1:
        problem = "could be any of" if found else "is not a lesson of this course. It has"
        raise click.ClickException(f"{wanted!r} {problem}: {', '.join(found or names)}.")
    return found[0]
