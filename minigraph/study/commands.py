"""The learner's commands: start, progress, reset and solution."""

import difflib
from pathlib import Path

import click

from minigraph.study import catalogue
from minigraph.study.folder import is_course_material, locate, set_aside, write
from minigraph.study.launch import open_lab
from minigraph.study.progress import PAGE, next_lesson, page, table
from minigraph.study.record import Record, RecordError, changing, lock, read

_DEFAULT_FOLDER = Path("my-course")


def start(folder: Path | None, launch: bool = True) -> None:
    """Add the files that the folder lacks, and open the next lesson."""
    folder = _chosen(folder)
    with lock(folder):
        added = [name for name in catalogue.names() if _lay_out(name, folder)]
    try:
        with changing(folder) as record:
            if not record.is_edited(PAGE):
                record.write(PAGE, page(record))
    except RecordError as error:  # The lessons work without it.
        click.echo(error.message)
        record = Record(folder)
    lessons = "1 lesson" if len(added) == 1 else f"{len(added)} lessons"
    click.echo(f"Added {lessons} to {folder}" if added else f"Your lessons are in {folder}")
    upcoming = next_lesson(record)
    click.echo(f"Next: {upcoming.notebook}" if upcoming else "You have finished the course.")
    if launch:
        click.echo("Opening JupyterLab. To stop it, save your work and press Ctrl+C twice here.")
        open_lab(folder, upcoming.notebook if upcoming else PAGE)


def progress(folder: Path | None) -> None:
    """Print what passes, and what is next."""
    click.echo(table(read(_existing(folder))))


def reset(lesson: str, folder: Path | None) -> None:
    """Put a fresh copy of a lesson in the place of the learner's, which is kept beside it."""
    name = catalogue.find_lesson(lesson, catalogue.names())
    folder = _existing(folder)
    notebook = Path(name, f"{name}.ipynb")
    blank = (catalogue.exercises_folder() / notebook).read_bytes()
    with lock(folder):
        if (folder / notebook).exists() and (folder / notebook).read_bytes() != blank:
            click.echo(f"Your copy is now {set_aside(folder / notebook)}")
        _lay_out(name, folder)
    click.echo(f"{folder / notebook} is fresh.")
    click.echo(
        "If it is open in JupyterLab, File > Reload Notebook from Disk shows it, and drops what "
        "you have not saved."
    )


def solution(exercise: str) -> None:
    """Print the worked solution of an exercise, or the model answer to a written question."""
    clone = catalogue.clone()
    if clone is None:
        raise click.ClickException(
            "This install holds no solutions. They come with a clone of minigraph: in one, run "
            "`python run.py solution EXERCISE`. In a class, ask your instructor."
        )
    by_lesson = {name: _answers(clone / "solutions", name) for name in catalogue.names()}
    answers = {id: text for lesson in by_lesson.values() for id, text in lesson.items()}
    id = exercise.lower().removesuffix("-test").replace("_", "-")
    if id in answers:
        click.echo(catalogue.without_marks(answers[id]))
        return
    try:
        name = catalogue.find_lesson(exercise, catalogue.names())
    except click.ClickException:
        near = " or ".join(difflib.get_close_matches(id, answers, cutoff=0.5))
        advice = f"Did you mean {near}?" if near else "Give a lesson's number to list its names."
        raise click.ClickException(f"There is no exercise called {exercise!r}. {advice}") from None
    click.echo(f"Name one of these from {name}: {', '.join(by_lesson[name])}")


def _answers(solutions: Path, name: str) -> dict[str, str]:
    cells = catalogue.cells(solutions, name)
    return {
        c["id"]: c["source"] for c in cells if c["metadata"].get("nbgrader", {}).get("solution")
    }


def _lay_out(name: str, folder: Path) -> bool:
    """Copy those of a lesson's files that the folder lacks, and say whether there were any."""
    source = catalogue.exercises_folder()
    files = [path.relative_to(source) for path in (source / name).rglob("*") if path.is_file()]
    wanted = [file for file in files if ".ipynb_checkpoints" not in file.parts]
    missing = [file for file in wanted if not (folder / file).exists()]
    for file in missing:
        write(folder, str(file), (source / file).read_bytes())
    return bool(missing)


def _chosen(folder: Path | None) -> Path:
    folder = (folder or locate(Path.cwd()) or _DEFAULT_FOLDER).expanduser().resolve()
    if is_course_material(folder):
        raise click.ClickException(
            f"{folder} is among the course's own notebooks. Name a folder of your own."
        )
    return folder


def _existing(folder: Path | None) -> Path:
    folder = _chosen(folder)
    found = locate(folder) if folder.is_dir() else None
    if found is None:
        raise click.ClickException(
            f"There are no lessons in {folder}. Name your folder, or run `minigraph start` first."
        )
    return found
