"""Makes a course folder, or brings one up to date. It never replaces a file."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.utils import temp_attrs

from minigraph.classroom.course.folders import folder_of
from minigraph.classroom.course.opening import CONFIG, open_course, open_gradebook
from minigraph.classroom.settings import Grading, require_confinement
from minigraph.study import catalogue


def create_course(root: Path, clone: Path | None, allow_unconfined: bool) -> list[str]:
    """Returns the lessons that were added."""
    clone = _require_clone(clone or catalogue.clone())
    config = root / CONFIG
    chosen_before = config.exists() and Grading(parent=open_course(root)).allow_unconfined
    if warning := require_confinement(allow_unconfined or chosen_before):
        click.echo(warning, err=True)
    root.mkdir(parents=True, exist_ok=True)
    if not config.exists():
        shutil.copyfile(clone / "course" / CONFIG, config)
    if warning and not chosen_before:
        with config.open("a", encoding="utf-8") as file:
            file.write("\nc.Grading.allow_unconfined = True\n")
    app = open_course(root)
    if "exporter_class" not in app.config.Autograde:
        raise click.ClickException(
            f"{config} belongs to another course. Choose an empty folder, or add to it the lines "
            f"of {clone / 'course' / CONFIG}."
        )
    course, added = app.coursedir, []
    with open_gradebook(course) as book:
        known = {lesson.name for lesson in book.assignments if lesson.notebooks}
    for original in sorted((clone / "solutions").glob("[0-9]*")):
        name = course.assignment_id = original.name
        source = folder_of(course, course.source_directory, ".", name)
        ignore = shutil.ignore_patterns(*course.ignore)
        shutil.copytree(
            original, source, ignore=ignore, copy_function=_copy_if_missing, dirs_exist_ok=True
        )
        released = folder_of(course, course.release_directory, ".", name).exists()
        if name not in known or not released:
            _generate(GenerateAssignment(course, parent=app, force=True), keep_release=released)
            added.append(name)
    return added


def _require_clone(clone: Path | None) -> Path:
    if clone is None:
        raise click.ClickException(
            "This copy of minigraph holds no solutions. Clone its repository, and add --from CLONE."
        )
    if not (clone / "solutions").is_dir() or not (clone / "course" / CONFIG).is_file():
        raise click.ClickException(
            f"{clone} is not a clone of minigraph: it lacks solutions/ or course/{CONFIG}."
        )
    return clone


def _copy_if_missing(source: str, target: str) -> None:
    if not Path(target).exists():
        shutil.copyfile(source, target)


def _generate(converter: GenerateAssignment, keep_release: bool) -> None:
    """Enter a lesson in the gradebook, and write its exercises unless they are there."""
    course = converter.coursedir
    with TemporaryDirectory() as elsewhere:
        release = elsewhere if keep_release else course.release_directory
        try:
            with temp_attrs(course, release_directory=release):
                converter.start()
        except NbGraderException as error:
            message = f"nbgrader could not generate {course.assignment_id}; see above."
            raise click.ClickException(message) from error
