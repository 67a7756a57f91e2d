import pytest
from playwright.sync_api import expect

from tests.browser.lab import wait_until
from tests.widgets.examples import LIVE, PLAIN, SETUP, TRAINED

TASKS = "import asyncio; print('tasks:', sum('_train' in repr(t) for t in asyncio.all_tasks()))"


@pytest.fixture(scope="module")
def notebook(lab):
    """Cell 1 is for a widget, and cell 2 for what runs beside it."""
    with lab.new("widgets.ipynb", SETUP + TRAINED, "", "") as notebook:
        notebook.run(0)
        yield notebook


@pytest.mark.parametrize("name", ["stepper", "sort-stepper"])
def test_a_stepper_goes_both_ways(notebook, name):
    widget = notebook.widget(1, LIVE[name])
    start = widget.picture()
    with widget.changing():
        widget.button("Next").click()
    with widget.changing():
        widget.button("Back").click()
    assert widget.picture() == start
    widget.slide("Step", 1)
    expect(widget.caption).to_contain_text("Done.")


@pytest.mark.parametrize(
    ("name", "label", "words"),
    [
        ("neuron", "Bias b", "20 of 40"),
        ("step-size", "Point x", "at x = 3"),
        ("loss-surface", "Learning rate", "Diverging"),
        ("race", "Learning rate", "diverging"),
    ],
)
def test_a_slider_changes_the_picture(notebook, name, label, words):
    widget = notebook.widget(1, LIVE[name])
    with widget.changing():
        widget.slide(label, 1)
    expect(widget.caption).to_contain_text(words)


def test_the_classifier_view_narrows_to_one_class(notebook):
    widget = notebook.widget(1, LIVE["classifier-view"])
    with widget.changing():
        widget.choose("True class", "4")
    expect(widget.caption).to_contain_text("of class 4")


def test_the_playground_trains_and_starts_afresh_on_a_change(notebook):
    widget = notebook.widget(1, LIVE["fit-playground"])
    with widget.changing():
        widget.button("Start").click()
    widget.button("Pause").click()
    expect(widget.button("Start")).to_be_enabled()
    with widget.changing():
        widget.choose("Activation", "tanh")
    expect(widget.caption).to_contain_text("Epoch 0.")


@pytest.mark.parametrize("name", PLAIN)
def test_a_plain_figure_shows(notebook, name):
    image = notebook.run(1, PLAIN[name]).locator("img")
    expect(image).to_be_visible()
    assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") > 300


@pytest.mark.parametrize("again", [LIVE["loss-curve"], "'no widget any more'"])
def test_a_cell_that_is_run_again_leaves_no_task(notebook, again):
    widget = notebook.widget(1, LIVE["loss-curve"])
    with widget.changing():
        widget.button("Start").click()
    expect(notebook.run(2, TASKS)).to_contain_text("tasks: 1")
    notebook.run(1, again)
    expect(notebook.run(2, TASKS)).to_contain_text("tasks: 0")


def test_an_error_during_training_shows_in_the_widget(notebook):
    widget = notebook.widget(1, "widgets.loss_curve(update=lambda nodes, rate: rate / 0)")
    widget.button("Start").click()
    expect(widget.caption.get_by_role("alert")).to_contain_text("ZeroDivisionError")


def test_the_stop_button_frees_the_kernel_from_an_endless_update(notebook, lab):
    source = "def update(*_):\n    open('looping', 'w').close()\n    while True: pass\n"
    widget = notebook.widget(1, source + "widgets.loss_curve(update=update)")
    widget.button("Start").click()
    wait_until(lambda: (lab.folder / "looping").exists())
    notebook.command("notebook:interrupt-kernel")
    expect(widget.caption).to_contain_text("Interrupted.")


def test_names_stay_text(notebook):
    widget = notebook.widget(1, "widgets.stepper(Variable(1, '<b>x</b>') + Variable(2, '$x^2$'))")
    widget.button("Next").click()
    expect(widget.caption).to_contain_text("<b>x</b> + $x^2$")


def test_pictures_show_in_an_untrusted_notebook(notebook, lab):
    notebook.widget(1, LIVE["neuron"])
    notebook.run(2, "widgets.sort_stepper({'$x^2$': []}).frame")
    notebook.command("docmanager:save")
    # Any change to a saved notebook breaks its signature.
    saved = (lab.folder / "widgets.ipynb").read_text(encoding="utf-8")
    copy = saved.replace("import numpy as np", "import numpy")
    (lab.folder / "untrusted.ipynb").write_text(copy, encoding="utf-8")
    with lab.open("untrusted.ipynb") as reopened:
        for cell in (1, 2):
            image = reopened.cell(cell).locator(".jp-OutputArea img")
            assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") > 50
