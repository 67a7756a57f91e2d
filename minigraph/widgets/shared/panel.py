"""Live widgets: controls above a picture and its caption. panel.js is their half in the browser.

JupyterLab may call a control's handler on another thread. So a handler only hands its work to the
kernel's event loop, where it runs between cells and never beside one.
"""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import anywidget
import traitlets
from IPython.display import display

from minigraph.widgets.shared import notebook_events
from minigraph.widgets.shared.controls import Controls, Slider, initial_settings
from minigraph.widgets.shared.picture_and_caption import Caption, Frame
from minigraph.widgets.shared.saved_picture import SavedPicture
from minigraph.widgets.shared.training_run import Experiment, TrainingRun

#: Training hands the kernel back this often, and draws at most this often.
SLICE_SECONDS, FRAME_SECONDS = 0.02, 0.07


def _read(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)


class Panel(anywidget.AnyWidget):
    _esm = _read("controls.js", "drawing_pad.js", "panel.js")
    _css = _read("panel.css")

    #: What the browser needs to build each control, and the value that each has there.
    inputs = traitlets.Dict().tag(sync=True)
    values = traitlets.Dict().tag(sync=True)
    #: Each button's label, and whether pressing it would do anything.
    buttons = traitlets.Dict().tag(sync=True)
    picture_html = traitlets.Unicode().tag(sync=True)
    caption_html = traitlets.Unicode().tag(sync=True)
    is_training = traitlets.Bool().tag(sync=True)
    saved_picture_id = traitlets.Unicode().tag(sync=True)

    def __init__(self, controls: Controls) -> None:
        self._loop = asyncio.get_running_loop()
        self._scheduled: set[Callable[[], None]] = set()
        self._controls, self.settings = controls, initial_settings(controls)
        self._saved = SavedPicture(self._loop, controls)
        super().__init__(
            inputs={name: control.for_browser() for name, control in controls.items()},
            values=dict(self.settings),
            saved_picture_id=self._saved.id,
        )
        self.observe(lambda _: self.schedule(self._read_values), "values")
        self.on_msg(self._on_message)
        notebook_events.when_replaced(self.close_all_parts, self.pause)

    def press(self, button: str) -> None:
        """React to a button."""

    def settings_changed(self, names: set[str]) -> None:
        """React to controls."""

    def pause(self) -> None:
        """Stop any work in the background."""

    def schedule(self, work: Callable[[], None]) -> None:
        """Do some work soon. Changes that pile up while the kernel is busy cost one drawing."""

        def run() -> None:
            self._scheduled.discard(work)
            self.run_interruptibly(work)

        if work not in self._scheduled:
            self._scheduled.add(work)
            self._loop.call_soon_threadsafe(run)

    def run_interruptibly(self, work: Callable[[], None]) -> None:
        try:
            with notebook_events.stop_button(TrainingPanel.pause_all):
                work()
        except KeyboardInterrupt:
            self.pause()
            self.show(Frame(self.frame.picture, Caption(problem="Interrupted.")))

    def _on_message(self, _: Any, message: dict[str, str], buffers: Any) -> None:
        if "pressed" in message:  # An empty message only tests the connection.
            self.press(message["pressed"])

    def _read_values(self) -> None:
        new = {name: self._controls[name].read(value) for name, value in self.values.items()}
        changed = {name for name in new if new[name] != self.settings[name]}
        self.settings.update(new)
        self.settings_changed(changed)

    def show(self, frame: Frame) -> None:
        self.frame = frame
        with self.hold_sync():
            self.picture_html = frame.picture.html() if frame.picture else ""
            self.caption_html = frame.caption.html()
        self._saved.update(frame, self.settings)

    def close_all_parts(self) -> None:
        """ipywidgets keeps every widget, and all that it refers to, until it is closed."""
        self.pause()
        self.layout.close()
        self.close()

    def _ipython_display_(self) -> None:
        """Two outputs: the live widget, and the picture that the notebook's file keeps."""
        view, metadata = self._repr_mimebundle_()  # type: ignore[misc]
        display(view | {"text/plain": ""}, metadata=metadata, raw=True)
        self._saved.display()


class SettingsPanel(Panel):
    def __init__(self, controls: Controls, draw: Callable[..., Frame]) -> None:
        super().__init__(controls)
        self._draw = draw
        self.show(draw(**self.settings))

    def settings_changed(self, names: set[str]) -> None:
        self.show(self._draw(**self.settings))


class StepPanel(Panel):
    def __init__(self, count: int, draw: Callable[[int], Frame]) -> None:
        super().__init__({"step": Slider("Step", range(count), 0)})
        self._last, self._draw = count - 1, draw
        self._redraw()

    def press(self, button: str) -> None:
        step = self.values["step"] + {"Back": -1, "Next": 1}[button]
        self.values = {"step": min(max(step, 0), self._last)}

    def settings_changed(self, names: set[str]) -> None:
        self._redraw()

    def _redraw(self) -> None:
        step = self.settings["step"]
        self.show(self._draw(step))
        self.buttons = {"Back": step > 0, "Next": step < self._last}


class TrainingPanel(Panel):
    _training: ClassVar[set["TrainingPanel"]] = set()

    def __init__(self, controls: Controls, experiment: Experiment) -> None:
        super().__init__(controls)
        self._experiment = experiment
        self._task: asyncio.Task[None] | None = None
        self._reset()

    def press(self, button: str) -> None:
        self.schedule({"Start": self._start, "Pause": self.pause, "Reset": self._reset}[button])

    def settings_changed(self, names: set[str]) -> None:
        if any(self._controls[name].restarts for name in names):
            self._restart()

    @classmethod
    def pause_all(cls) -> None:
        for panel in list(cls._training):
            panel.schedule(panel.pause)

    def pause(self) -> None:
        if self._task:
            self._task.cancel()
        self._set_task(None)

    def _start(self) -> None:
        if self._task is None:
            if self._run.is_over:
                self._restart()
            self._set_task(self._loop.create_task(self._train()))

    def _reset(self) -> None:
        self.pause()
        self._restart()

    def _restart(self) -> None:
        self._run = TrainingRun(self._experiment, self.settings)
        self.show(self._run.frame())

    def _set_task(self, task: asyncio.Task[None] | None) -> None:
        self._task, self.is_training = task, task is not None
        self.buttons = {"Start": task is None, "Pause": task is not None, "Reset": True}
        (self._training.add if task else self._training.discard)(self)

    async def _train(self) -> None:
        self._next_frame = time.perf_counter()
        while self._task:
            self.run_interruptibly(self._train_one_slice)
            # Even with no time to spare, a real sleep lets the kernel read its messages.
            await asyncio.sleep(max(self._next_frame - time.perf_counter(), 0.002))

    def _train_one_slice(self) -> None:
        if self._run.advance(SLICE_SECONDS) or self._run.is_over:
            self.show(self._run.frame())
            self._next_frame = max(self._next_frame + FRAME_SECONDS, time.perf_counter())
        if self._run.is_over:
            self.pause()
