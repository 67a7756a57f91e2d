"""A written answer reaches a marker, wherever the student put it."""

import base64

import nbformat

from tests.classroom.courses import TINY

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="  # noqa: E501
PICTURE = f"data:image/png;base64,{PIXEL}"


def with_screenshot(notebook):
    name = "Screenshot at 10.15.png"
    notebook.cells[notebook.place("why-double")]["attachments"] = {name: {"image/png": PIXEL}}
    return notebook.write("why-double", f"![{name}](attachment:{name})")


# student: (what is done to a blank notebook, what the marker has to see)
ANSWERS = {
    "below": (lambda n: n.add("Because of this.", kind="markdown"), "Because of this."),
    "above": (lambda n: n.add("Because of that.", "why-double", "raw"), "Because of that."),
    "comment": (lambda n: n.add("# Because of a comment."), "Because of a comment."),
    "replaced": (lambda n: n.add("Because.", kind="markdown").delete("why-double"), "Because."),
    "copied": (lambda n: n.duplicate("why-double", "In a copy."), "In a copy."),
    "code": (lambda n: n.write("why-double", "`grads[0](x)`"), "<code>grads[0](x)</code>"),
    "pasted": (with_screenshot, PICTURE),
    "file": (lambda n: n.write("why-double", "![](my photo.png)"), PICTURE),
    "file alone": (lambda n: n, PICTURE),
}


def test_a_marker_is_asked_about_every_answer_and_sees_it(course, subtests):
    for student, (edit, _) in ANSWERS.items():
        course.submit(student, edit(course.blank()))
    for student in "file", "file alone":
        course.submit(student, base64.b64decode(PIXEL), "my photo.png")
    course.submit("blank", course.blank().add("My name", "add-forward", "markdown"))
    course.grade()
    course.run("nbgrader", "generate_feedback", TINY)
    marks = course.marks()
    assert marks["blank"]["why-double"] == 0
    for student, (_, text) in ANSWERS.items():
        with subtests.test(student):
            assert marks[student]["why-double"] is None
            assert text in course.feedback(student)


def test_a_picture_in_a_model_answer_is_not_released(course):
    path = course.root / "solutions" / TINY / f"{TINY}.ipynb"
    notebook = nbformat.read(path, 4)
    for cell, name in (notebook.cells[0], "a question.png"), (notebook.cells[-1], "answer.png"):
        cell.attachments = {name: {"image/png": PIXEL}}
        cell.source += f"\n![](attachment:{name.replace(' ', '%20')})"
    nbformat.write(notebook, path)
    course.run("nbgrader", "generate_assignment", TINY, "--force")
    assert [name for c in course.blank().cells for name in c.get("attachments", {})] == [
        "a question.png"
    ]
