"""What every widget shows at any moment: a picture, and some words under it."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, Literal

#: The room for a picture in JupyterLab on a screen of 1,280 pixels, beside the file browser.
WIDTH = 840
#: Pictures bring their own white paper, so these read the same in a light and a dark theme.
INK, GREY, FAINT = "#1f2933", "#66727f", "#d5dbe1"
BLUE, ORANGE, GREEN, PURPLE, RED = "#0b66c3", "#c25100", "#0f7b55", "#8347ad", "#b91c28"


@dataclass(frozen=True)
class Picture:
    data: bytes
    format: Literal["png", "svg+xml"]
    width: int
    description: str


@dataclass(frozen=True)
class Caption:
    """All plain text: it becomes HTML here and nowhere else, so a node's name stays a name."""

    headline: str = ""
    detail: str = ""
    table: Sequence[Sequence[str]] = ()
    problem: str = ""

    def html(self) -> str:
        cell = "font-family:monospace;white-space:pre;text-align:left;vertical-align:middle"
        rows = "".join(
            '<tr style="background:none">'
            + "".join(f'<td style="{cell};padding:3px 5px">{escape(text)}</td>' for text in row)
            + "</tr>"
            for row in self.table
        )
        parts = [f"<div><b>{escape(self.headline)}</b> {escape(self.detail)}</div>"]
        if rows:
            table = f'<table style="margin:4px 0;font-size:13px;color:inherit">{rows}</table>'
            parts.append(f'<div style="overflow-x:auto">{table}</div>')
        if self.problem:
            parts.append(
                f'<div role="alert" style="background-color:#fdecee;color:{INK};margin-top:6px;'
                f"border-left:4px solid {RED};padding:6px 10px;font-family:monospace;"
                f'font-size:13px;white-space:pre-wrap">✗ {escape(self.problem)}</div>'
            )
        # The classes keep MathJax away from dollar signs.
        return (
            '<div class="mathjax_ignore tex2jax_ignore" style="font-size:14px;line-height:1.4;'
            f'max-width:{WIDTH}px;margin-top:6px">{"".join(parts)}</div>'
        )

    def __str__(self) -> str:
        lines = [f"{self.headline} {self.detail}".strip(), *map(" ".join, self.table), self.problem]
        return "\n".join(line for line in lines if line)


@dataclass(frozen=True, repr=False)
class Frame:
    """Shown by itself, this is the plain figure."""

    picture: Picture | None
    caption: Caption = Caption()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        bundle, image = {"text/plain": repr(self)}, ""
        if picture := self.picture:
            kind, encoded = f"image/{picture.format}", b64encode(picture.data).decode()
            bundle[kind] = encoded if picture.format == "png" else picture.data.decode()
            # An untrusted notebook refuses bare SVG, but shows it inside an <img>.
            image = (
                f'<img src="data:{kind};base64,{encoded}" alt="{escape(picture.description)}" '
                f'width="{picture.width}" style="max-width:100%;border-radius:6px">'
            )
        return bundle | {"text/html": image + (self.caption.html() if str(self.caption) else "")}

    def __repr__(self) -> str:
        return f"{self.picture.description if self.picture else ''}\n{self.caption}".strip()
