import nbformat
from playwright.sync_api import expect

from tests.browser.lab import ROOT

UPDATE = """def sgd_update(trainables, learning_rate):
    for node in trainables:
        node.value -= learning_rate * node.grad"""


def test_a_learner_passes_a_check_then_trains_on_their_own_update(lab):
    solved = nbformat.read(ROOT / "solutions" / "07-sgd" / "07-sgd.ipynb", as_version=4)
    with lab.exercise("07-sgd") as notebook:
        notebook.run("setup")
        notebook.run("sgd-update")
        expect(notebook.run("sgd-update-test")).to_contain_text("not written yet")

        notebook.cell("sgd-update").get_by_role("textbox").fill(UPDATE)
        notebook.run("sgd-update")
        expect(notebook.run("sgd-update-test")).to_contain_text("✓")

        # The cells on the way to the widget, with the other answers filled in.
        first, last = notebook.find('check("sgd-update"') + 1, notebook.find("widgets.loss_curve(")
        for position, cell in enumerate(solved.cells[first:last], first):
            if cell.cell_type == "code":
                notebook.run(position, cell.source)

        widget = notebook.widget(last)
        expect(widget.caption).to_contain_text("Epoch 0.")
        with widget.changing():
            widget.button("Start").click()
        widget.button("Pause").click()
        expect(widget.button("Start")).to_be_enabled()
        words = widget.caption.inner_text()
        notebook.page.wait_for_timeout(1000)
        assert widget.caption.inner_text() == words
        assert "Epoch 0." not in words and "Finished" not in words and "✗" not in words
