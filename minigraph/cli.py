"""The `minigraph` command. Each command imports what it needs, so that `--help` is instant."""

from pathlib import Path
from typing import Any

import click

FOLDER = click.Path(file_okay=False, path_type=Path)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        """A file that can't be read or written gets one line, not a traceback."""
        try:
            return super().invoke(ctx)
        except OSError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands)
@click.version_option(package_name="minigraph")
def main() -> None:
    """Learn backpropagation by building it."""


@main.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, required=False)
@click.option("--no-launch", is_flag=True, help="Lay the lessons out, but don't open JupyterLab.")
def start(folder: Path | None, no_launch: bool) -> None:
    """Lay the lessons out in DIR, and open the next one."""
    from minigraph.study import commands

    commands.start(folder, launch=not no_launch)


@main.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, required=False)
def progress(folder: Path | None) -> None:
    """Show what passes, and what is next."""
    from minigraph.study import commands

    commands.progress(folder)


@main.command()
@click.argument("lesson")
@click.argument("folder", metavar="[DIR]", type=FOLDER, required=False)
def reset(lesson: str, folder: Path | None) -> None:
    """Get a fresh copy of a lesson. The old one is kept beside it."""
    from minigraph.study import commands

    commands.reset(lesson, folder)


@main.command()
@click.argument("exercise")
def solution(exercise: str) -> None:
    """Show the worked solution of one exercise. Needs a clone."""
    from minigraph.study import commands

    commands.solution(exercise)


@main.command()
@click.argument("clone", type=FOLDER, default=".")
def build(clone: Path) -> None:
    """Make solutions/ and exercises/ from course/lessons/."""
    from minigraph.classroom.build import build_course

    click.echo(f"Built {len(build_course(clone / 'course' / 'lessons', clone))} lessons.")


@main.group("class")
def classroom() -> None:
    """Teach the course with nbgrader."""
