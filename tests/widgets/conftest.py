import asyncio

import pytest

from minigraph.checker.watchdog import Limits
from minigraph.widgets.shared import learner_errors, notebook_events


class Kernel:
    """Stands in for a notebook's kernel: an event loop, with someone watching."""

    def __init__(self, runner):
        self.runner, self.panels = runner, []

    def show(self, widget, *arguments, **options):
        async def cell():
            return widget(*arguments, **options)

        self.panels.append(self.runner.run(cell()))
        return self.panels[-1]

    def idle(self, until=lambda: True):
        async def wait():
            await asyncio.sleep(0.001)
            while not until():
                await asyncio.sleep(0.001)

        self.runner.run(asyncio.wait_for(wait(), 60))

    def set(self, panel, **settings):
        panel.values = panel.values | settings
        self.idle()
        return panel.frame.caption

    def press(self, panel, button, until=lambda: True):
        panel.press(button)
        self.idle(until)

    def frames(self, widget, *arguments, **options):
        """Every frame of a stepper, by pressing Next."""
        panel = self.show(widget, *arguments, **options)
        frames = [panel.frame]
        while panel.buttons["Next"]:
            self.press(panel, "Next")
            frames.append(panel.frame)
        return frames

    def tasks(self):
        return [t for t in asyncio.all_tasks(self.runner.get_loop()) if "._train" in repr(t)]


@pytest.fixture
def kernel(monkeypatch):
    monkeypatch.setattr(notebook_events, "is_live", lambda: True)
    monkeypatch.setattr(notebook_events, "when_replaced", lambda close, pause: None)
    with asyncio.Runner() as runner:
        yield (kernel := Kernel(runner))
        for panel in kernel.panels:
            panel.close_all_parts()


@pytest.fixture
def short_time_limit(monkeypatch):
    monkeypatch.setattr(learner_errors, "LIMITS", Limits(lines=20_000))
