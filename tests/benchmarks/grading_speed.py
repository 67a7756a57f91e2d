"""`minigraph class grade` beside default `nbgrader autograde`, on the same submissions and cores.

python -m tests.benchmarks.grading_speed 06-backward 100
"""

import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import click

from minigraph.classroom.course.create import create_course
from minigraph.classroom.course.demo import generate_class
from minigraph.classroom.course.opening import find_lesson, open_course
from tests.classroom.courses import DEFAULT_NBGRADER, Course


def generated_course(root, lesson, size):
    """A course with `size` different, intact submissions, some with wrong answers."""
    create_course(root, None, allow_unconfined=False)
    folders = open_course(root).coursedir
    course = Course(root, find_lesson(folders, lesson))
    generate_class(folders, course.lesson, size, messy=False)
    return course


def seconds(course, *words):
    start = time.perf_counter()
    subprocess.run(**course.command(*words, course.lesson), check=True, capture_output=True)
    return time.perf_counter() - start


@click.command(help=__doc__)
@click.argument("lesson", default="06-backward")
@click.argument("size", default=100)
def main(lesson, size):
    with tempfile.TemporaryDirectory() as folder:
        ours = generated_course(Path(folder, "ours"), lesson, size)
        default = Course(shutil.copytree(ours.root, Path(folder, "default")), ours.lesson)
        (default.root / "nbgrader_config.py").write_text(DEFAULT_NBGRADER, encoding="utf-8")
        fast = seconds(ours, "minigraph", "class", "grade")
        slow = seconds(default, "nbgrader", "autograde")
        marks, expected = ours.marks(), default.marks()
    different = [student for student in expected if marks.get(student) != expected[student]]
    print(f"{size} submissions of {ours.lesson}")
    print(f"nbgrader autograde, default  {slow:7.1f} s")
    print(f"minigraph class grade        {fast:7.1f} s   {slow / fast:.1f} times as fast")
    print(f"the same marks, cell for cell: {len(expected) - len(different)} of {size}", *different)


if __name__ == "__main__":
    main()
