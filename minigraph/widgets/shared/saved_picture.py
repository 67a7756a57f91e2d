"""A live widget's last picture, kept in the notebook's file.

A live widget exists only as long as its kernel. So it is followed by an ordinary output, which is
kept up to date. That output is hidden while the widget is alive, and takes its place afterwards.
"""

import asyncio
import json
import uuid
from html import escape

from IPython.display import display, update_display

from minigraph.widgets.shared.controls import Controls, Menu, Settings, Slider
from minigraph.widgets.shared.formatting import number
from minigraph.widgets.shared.picture_and_caption import WIDTH, Frame

#: The output is updated once the widget has been still for a moment, and during training too.
STILL_SECONDS, MAX_DELAY_SECONDS = 0.2, 2.0

# The first rule hides JupyterLab's "model not found" in the output before this one. The second
# shows the button only in JupyterLab, because in an exported page it would do nothing.
_STYLE = """<style>
.jp-OutputArea-child:has(> .lm-Panel.jp-OutputArea-output):has(+ * .minigraph-saved):not(
  :has(.minigraph-widget:not(.minigraph-disconnected))) { display: none }
.lm-Widget .minigraph-saved button { display: inline-block; margin-left: 8px; cursor: pointer }
</style>"""
_RUN_CELLS = json.dumps({"commands": ["notebook:run-all-above", "notebook:run-cell"]})
_NOTICE = (
    "This is the widget's last picture. To use it again, run the cells above it, then this one."
    '<button hidden class="jp-mod-styled jp-mod-accept" data-lm-suppress-shortcuts '
    'data-commandlinker-command="apputils:run-all-enabled" '
    f'data-commandlinker-args="{escape(_RUN_CELLS)}">Run these cells</button>'
)


class SavedPicture:
    def __init__(self, loop: asyncio.AbstractEventLoop, controls: Controls) -> None:
        self.id = f"minigraph-{uuid.uuid4().hex}"
        self._loop, self._controls = loop, controls
        self._is_displayed = False
        self._timer: asyncio.TimerHandle | None = None

    def display(self) -> None:
        display(self._bundle(), raw=True, display_id=self.id)
        self._is_displayed = True

    def update(self, frame: Frame, settings: Settings) -> None:
        self._frame, self._settings = frame, dict(settings)
        if not self._is_displayed:
            return
        now = self._loop.time()
        if self._timer:
            self._timer.cancel()
        else:
            self._deadline = now + MAX_DELAY_SECONDS
        self._timer = self._loop.call_at(min(now + STILL_SECONDS, self._deadline), self._send)

    def _send(self) -> None:
        self._timer = None
        update_display(self._bundle(), raw=True, display_id=self.id)

    def _bundle(self) -> dict[str, str]:
        bundle = self._frame._repr_mimebundle_()
        settings = " · ".join(
            f"{control.label}: {value if isinstance(control, Menu) else number(value, 6)}"
            for name, value in self._settings.items()
            if isinstance(control := self._controls[name], Menu | Slider)
        )
        html = (
            f'<div class="minigraph-saved {self.id}" style="max-width:{WIDTH}px">{_STYLE}'
            f'<div>{_NOTICE}</div><div style="margin:6px 0">{escape(settings)}</div>'
            f"{bundle['text/html']}</div>"
        )
        return bundle | {"text/html": html}
