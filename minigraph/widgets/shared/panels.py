"""Live widgets: controls above a picture and its caption.

JupyterLab may call a control's handler on another thread. So a handler only hands its work to the
kernel's event loop, where it runs between cells and never beside one.
"""

import asyncio
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import ipywidgets as ui

from minigraph.widgets.shared import front_end
from minigraph.widgets.shared.controls import Control, Controls, starting
from minigraph.widgets.shared.formatting import number
from minigraph.widgets.shared.frame import WIDTH, Caption, Frame
from minigraph.widgets.shared.training_run import Experiment, Run

#: Training hands the kernel back this often, and draws at most this often. Both are in seconds.
SLICE, FRAME = 0.02, 0.08


class Panel(ui.VBox):
    def __init__(self, controls: Controls, *toolbar: ui.Widget) -> None:
        self._loop = asyncio.get_running_loop()
        self._due: set[Callable[[], None]] = set()
        self.settings = starting(controls)
        self.inputs = {name: _input(control) for name, control in controls.items()}
        self.image = ui.Image(layout={"max_width": "100%", "margin": "6px 0 0 0"})
        self.image.layout.align_self = "flex-start"
        self.words = ui.HTML(layout={"margin": "0"})
        rows = [
            ui.HBox(row, layout={"flex_flow": "row wrap"})
            for row in (toolbar, list(self.inputs.values()))
            if row
        ]
        super().__init__([*rows, self.image, self.words], layout={"max_width": f"{WIDTH}px"})
        self.add_class("minigraph-widget")
        front_end.when_replaced(self.close_all_parts, self.pause)

    def soon(self, work: Callable[[], None]) -> Callable[[Any], None]:
        """A handler for a control. Moves that pile up while the kernel is busy cost one drawing."""

        def run() -> None:
            self._due.discard(work)
            with self.interruptible():
                work()

        def handler(_: Any) -> None:
            if work not in self._due:
                self._due.add(work)
                self._loop.call_soon_threadsafe(run)

        return handler

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """Between cells a kernel ignores its stop button, so an endless loop would hold it."""
        if threading.current_thread() is not threading.main_thread():  # A subshell's console.
            yield
            return
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            yield
        except KeyboardInterrupt:
            self.pause()
            self.show(Frame(self.frame.picture, Caption(problem="Interrupted.")))
        finally:
            signal.signal(signal.SIGINT, before)

    def read_inputs(self) -> None:
        self.settings.update({name: widget.value for name, widget in self.inputs.items()})

    def show(self, frame: Frame) -> None:
        self.frame = frame
        if picture := frame.picture:
            with self.image.hold_sync():
                self.image.format, self.image.width = picture.format, picture.width
                self.image.value = picture.data
        self.words.value = frame.caption.html()

    def pause(self) -> None:
        """Stop any work in the background."""

    def close_all_parts(self) -> None:
        """ipywidgets keeps every widget, and all that it refers to, until it is closed."""
        self.pause()
        parts = [self]
        for part in parts:
            parts += getattr(part, "children", ())
            parts += [getattr(part, name) for name in ("layout", "style") if part.has_trait(name)]
            part.close()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """Where the widget can't be shown, as on GitHub, its first frame stands in."""
        return super()._repr_mimebundle_(**options) | self.frame._repr_mimebundle_()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class SliderPanel(Panel):
    def __init__(self, controls: Controls, draw: Callable[..., Frame]) -> None:
        super().__init__(controls)
        self._draw = draw
        for widget in self.inputs.values():
            widget.observe(self.soon(self._redraw), "value")
        self._redraw()

    def _redraw(self) -> None:
        self.read_inputs()
        self.show(self._draw(**self.settings))


class StepPanel(Panel):
    def __init__(self, count: int, draw: Callable[[int], Frame]) -> None:
        self.back, self.next = _button("Back", "arrow-left"), _button("Next", "arrow-right", True)
        self.step = ui.IntSlider(max=count - 1, description="Step", layout={"width": "420px"})
        super().__init__({}, self.back, self.next, self.step)
        self._draw = draw
        self.back.on_click(partial(self._move, -1))
        self.next.on_click(partial(self._move, 1))
        self.step.observe(self.soon(self._redraw), "value")
        self._redraw()

    def _move(self, steps: int, _: ui.Button) -> None:
        self.step.value += steps

    def _redraw(self) -> None:
        step = self.step.value
        self.show(self._draw(step))
        self.back.disabled, self.next.disabled = step == 0, step == self.step.max


class TrainingPanel(Panel):
    def __init__(self, controls: Controls, experiment: Experiment) -> None:
        self.start_button = _button("Start", "play", True)
        self.pause_button, self.reset_button = _button("Pause", "pause"), _button("Reset", "undo")
        super().__init__(controls, self.start_button, self.pause_button, self.reset_button)
        self._experiment = experiment
        self._task: asyncio.Task[None] | None = None
        self.start_button.on_click(self.soon(self._start))
        self.pause_button.on_click(self.soon(self.pause))
        self.reset_button.on_click(self.soon(self._reset))
        for name, widget in self.inputs.items():
            react = self._restart if controls[name].restarts else self.read_inputs
            widget.observe(self.soon(react), "value")
        self._restart()

    def _start(self) -> None:
        if self._task is None:
            if self._run.over:
                self._restart()
            self._task = self._loop.create_task(self._train())
            self._set_buttons()

    def pause(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None
        self._set_buttons()

    def _reset(self) -> None:
        self.pause()
        self._restart()

    def _restart(self) -> None:
        self.read_inputs()
        self._run = Run(self._experiment, self.settings)
        self.show(self._run.frame())
        self._set_buttons()

    def _set_buttons(self) -> None:
        self.start_button.disabled = self._task is not None
        self.pause_button.disabled = self._task is None

    async def _train(self) -> None:
        next_frame = time.perf_counter()
        while self._task:
            with self.interruptible():
                if self._run.advance(SLICE) or self._run.over:
                    self.show(self._run.frame())
                    next_frame = max(next_frame + FRAME, time.perf_counter())
            if self._run.over:
                self.pause()
            # Even with no time to spare, a real sleep lets the kernel read its messages.
            await asyncio.sleep(max(next_frame - time.perf_counter(), 0.002))


def _button(text: str, icon: str, main: bool = False) -> ui.Button:
    style = "primary" if main else ""
    return ui.Button(description=text, icon=icon, button_style=style, layout={"width": "96px"})


def _input(control: Control) -> ui.Widget:
    shared = {
        "description": control.label,
        "value": control.start,
        "style": {"description_width": "96px"},
    }
    if isinstance(control.start, str):
        return ui.Dropdown(options=control.options, layout={"width": "240px"}, **shared)
    options = [(number(option), option) for option in control.options]
    return ui.SelectionSlider(options=options, layout={"width": f"{WIDTH // 2 - 30}px"}, **shared)
