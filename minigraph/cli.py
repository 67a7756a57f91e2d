"""The `minigraph` command. Each command imports what it needs, so that `--help` is instant."""

import click


@click.group()
def main() -> None:
    """Learn backpropagation by building it."""


@main.group("class")
def classroom() -> None:
    """Teach the course with nbgrader."""
