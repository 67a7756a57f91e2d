"""Slider to picture, and Pause to paused, timed inside the browser in real JupyterLab.

python -m tests.benchmarks.widgets_latency
"""

import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import expect

from tests.browser.lab import chromium, jupyterlab
from tests.widgets.examples import LIVE, SETUP

MOVES, PAUSES = 20, 15

# The usual way: each move builds the figure, here with the widget's own code, and shows it through
# pyplot. It draws at matplotlib's default 100 dpi, which is under half of the widget's pixels.
INTERACT = """
from unittest.mock import patch
import ipywidgets
import matplotlib.pyplot as plt
from minigraph.widgets.shared import show
from minigraph.widgets.shared.controls import initial_settings

def through_interact(call):
    def parts():
        with patch.object(show, "explore", lambda *parts: parts):
            return call()

    def draw(value):
        plot, controls, update = parts()
        update(**initial_settings(controls) | {name: value})
        plot.set_dpi(100)
        plt.figure(plot)
        plt.show()

    name, control = next(iter(parts()[1].items()))
    slider = ipywidgets.SelectionSlider(options=control.options, value=control.start)
    ipywidgets.interact(draw, value=slider)
"""

MOVE = """(area, way) => new Promise(done => {
    const start = performance.now(), finish = () => done(performance.now() - start)
    const slider = area.querySelector('input[type=range]')
    if (slider) {
        // A widget puts a picture in the page once it is decoded.
        const observer = new MutationObserver(() => { observer.disconnect(); finish() })
        observer.observe(area.querySelector('.minigraph-picture'), {childList: true})
        slider.stepUp(way)
        slider.dispatchEvent(new Event('input'))
    } else {
        area.addEventListener('load', finish, {capture: true, once: true})
        const key = way > 0 ? 'ArrowRight' : 'ArrowLeft'
        area.querySelector('.noUi-handle').dispatchEvent(new KeyboardEvent('keydown', {key}))
    }
})"""

PAUSE = """area => new Promise(done => {
    const [start, pause] = area.querySelectorAll('button'), began = performance.now()
    new MutationObserver(() => start.ariaDisabled === 'true' || done(performance.now() - began))
        .observe(start, {attributes: true})
    pause.click()
})"""


def sliders(notebook):
    print(f"Slider to picture, median of {MOVES} moves (target: a ratio of at most 0.5)")
    for name in ("neuron", "step-size", "loss-surface", "race"):
        sources = LIVE[name], f"through_interact(lambda: {LIVE[name]})"
        areas = [notebook.run(notebook.add(source)) for source in sources]
        times = [[], []]
        for area in areas:
            expect(area.locator("img:visible").first).to_be_visible()
        for move in range(MOVES):
            for area, taken in zip(areas, times, strict=True):
                area.scroll_into_view_if_needed()
                notebook.page.wait_for_timeout(250)
                taken.append(area.evaluate(MOVE, 1 if move % 2 else -1))
        ours, theirs = map(median, times)
        print(f"  {name:<14}{ours:5.0f} ms   interact {theirs:4.0f} ms   ratio {ours / theirs:.2f}")


def pauses(notebook):
    print(f"Pause to paused, {PAUSES} times (target: within 200 ms)")
    cases = {
        "loss curve": ("loss-curve", {}),
        "loss curve, batches of 1": ("loss-curve", {"Batch size": 0}),
        "playground": ("fit-playground", {}),
        "playground, largest": ("fit-playground", {"Width": 1, "Depth": 1, "Points": 1}),
    }
    for title, (name, shares) in cases.items():
        widget, times = notebook.widget(notebook.add(LIVE[name])), []
        for label, share in shares.items():
            widget.slide(label, share)
        for turn in range(PAUSES):
            widget.button("Start").click()
            expect(widget.button("Pause")).to_be_enabled()
            notebook.page.wait_for_timeout(200 + 17 * turn)
            times.append(widget.root.evaluate(PAUSE))
        print(f"  {title:<26}median {median(times):4.0f} ms   slowest {max(times):4.0f} ms")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        chromium() as browser,
        jupyterlab(browser, Path(home)) as lab,
        lab.new("latency.ipynb", SETUP + INTERACT) as notebook,
    ):
        notebook.run(0)
        sliders(notebook)
        pauses(notebook)
