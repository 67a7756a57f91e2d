"""What a widget shows at one moment: a picture and a caption. Only here does text become HTML."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any, Literal

#: The room for a picture in JupyterLab on a screen of 1,280 pixels, beside the file browser.
WIDTH = 840
#: Pictures have a white background, so these colours work in a light and in a dark theme.
INK, GREY, FAINT = "#1f2933", "#66727f", "#d5dbe1"
BLUE, ORANGE, GREEN, PURPLE, RED = "#0b66c3", "#c25100", "#0f7b55", "#8347ad", "#b91c28"
#: Labels stay readable down to this share of their size. Below it, a picture scrolls instead.
MIN_SCALE = 0.75

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Tile:
    """One image file that is part of a picture, with its size on the screen."""

    data: bytes
    width: int
    height: int
    alt_text: str
    min_width: int


@dataclass(frozen=True)
class Picture:
    """Tiles that stand side by side in a wide window, and one above another in a narrow one."""

    format: Literal["png", "svg+xml"]
    description: str
    width: int
    #: Encodes the whole picture as one file, for front ends that show no HTML.
    encode: Callable[[], bytes] = field(compare=False)
    tiles: Sequence[Tile]
    legend: Sequence[Tile] = ()
    #: Shown instead wherever this picture would have to scroll.
    narrow: "Picture | None" = None

    def html(self) -> str:
        if self.narrow is None:
            return self._figure()
        limit = max(tile.min_width for tile in self.tiles)
        wide, narrow = f"minigraph-wide-{limit}", f"minigraph-narrow-{limit}"
        return (
            f'<div style="container-type:inline-size"><style>@container (width < {limit}px) {{'
            f".{wide} {{display:none}} div.{narrow} {{display:block}} }}</style>"
            f'<div class="{wide}">{self._figure()}</div>'
            f'<div class="{narrow}" hidden>{self.narrow.html()}</div></div>'
        )

    def _figure(self) -> str:
        rows = "".join(
            f'<div style="display:flex;flex-wrap:wrap;justify-content:safe center;'
            f'align-items:flex-start">{"".join(map(self._image, tiles))}</div>'
            for tiles in (self.tiles, self.legend)
        )
        return (
            f'<div role="figure" aria-label="{escape(self.description)}" style="overflow-x:auto;'
            f'max-width:{self.width}px;background-color:white;border-radius:6px">{rows}</div>'
        )

    def _image(self, tile: Tile) -> str:
        # An untrusted notebook refuses bare SVG, but shows it inside an <img>.
        source = f"data:image/{self.format};base64,{b64encode(tile.data).decode()}"
        return (
            f'<img src="{source}" alt="{escape(tile.alt_text)}" width="{tile.width}" '
            f'height="{tile.height}" style="flex:{tile.width} 0 {tile.min_width}px;min-width:0;'
            f'max-width:{tile.width}px;height:auto;margin:0">'
        )


@dataclass(frozen=True)
class Caption:
    """The words under a picture, all of them plain text."""

    headline: str = ""
    detail: str = ""
    table: Rows = ()
    problem: str = ""
    #: Rows of terms. Unlike a table's row, an equation continues on the next line if it must.
    equations: Rows = ()

    def html(self) -> str:
        parts = [f"<div><b>{escape(self.headline)}</b> {escape(self.detail)}</div>"]
        parts += map(_equation, self.equations)
        if self.table:
            parts.append(_table(self.table))
        if self.problem:
            parts.append(
                f'<div role="alert" style="background-color:#fdecee;color:{INK};margin-top:6px;'
                f"border-left:4px solid {RED};padding:6px 10px;{_CODE};"
                f'white-space:pre-wrap">✗ {escape(self.problem)}</div>'
            )
        # The classes keep MathJax away from dollar signs.
        return (
            '<div class="mathjax_ignore tex2jax_ignore" style="font-size:14px;line-height:1.4;'
            f'max-width:{WIDTH}px;margin-top:6px;overflow-wrap:anywhere">{"".join(parts)}</div>'
        )

    def __str__(self) -> str:
        rows = map(" ".join, [*self.equations, *self.table])
        lines = [f"{self.headline} {self.detail}".strip(), *rows, self.problem]
        return "\n".join(line for line in lines if line)


_CODE = "font-family:monospace;font-size:13px"


def _equation(terms: Sequence[str]) -> str:
    spans = "".join(f'<span style="white-space:pre-wrap">{escape(term)} </span>' for term in terms)
    return (
        f'<div style="display:flex;flex-wrap:wrap;align-items:center;margin:6px 0;{_CODE};'
        f'padding-left:8px;border-left:2px solid {FAINT}">{spans}</div>'
    )


def _table(rows: Rows) -> str:
    style = "text-align:left;padding:3px 12px 3px 0;max-width:none;overflow-wrap:normal"
    body = "".join(
        '<tr style="background:none">'
        + "".join(f'<td style="{style}">{escape(text)}</td>' for text in row)
        + "</tr>"
        for row in rows
    )
    table = f'<table style="margin:4px 0;{_CODE};color:inherit;table-layout:auto">{body}</table>'
    return f'<div style="overflow-x:auto">{table}</div>'


@dataclass(frozen=True, repr=False)
class Frame:
    """A picture with its caption. At the end of a cell, it shows as a plain figure."""

    picture: Picture | None
    caption: Caption = Caption()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        bundle, html = {"text/plain": repr(self)}, ""
        if picture := self.picture:
            whole = picture.encode()
            encoded = b64encode(whole) if picture.format == "png" else whole
            bundle[f"image/{picture.format}"], html = encoded.decode(), picture.html()
        return bundle | {"text/html": html + (self.caption.html() if str(self.caption) else "")}

    def __repr__(self) -> str:
        return f"{self.picture.description if self.picture else ''}\n{self.caption}".strip()
