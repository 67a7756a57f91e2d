"""Finds the pictures that a student's Markdown refers to: pasted ones, and files."""

import base64
import mimetypes
import posixpath
import re
from typing import Any
from urllib.parse import unquote

from minigraph.classroom.sandbox.job import MB

#: In an <img> tag, a browser runs none of an SVG's scripts.
PICTURE_TYPES = [f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp", "bmp", "svg+xml")]
#: Each mention of a picture puts a copy of it into the page.
PICTURES_MB = 100
ATTACHMENT = "attachment:"


def is_base64(text: str) -> bool:
    return re.fullmatch(r"[A-Za-z0-9+/=\s]*", text) is not None


class PictureFiles:
    """The pictures among a submission's files."""

    def __init__(self, files: dict[str, bytes]) -> None:
        self._files = {name: content for name, content in files.items() if _type_of(name)}
        #: Those that no text has referred to so far.
        self.unused = set(self._files)
        #: How much more picture data the page can take.
        self.room = PICTURES_MB * MB

    def find(self, path: str) -> str | None:
        """An upload often loses its folders, so a file's name alone is enough."""
        same_name = [n for n in self._files if posixpath.basename(n) == posixpath.basename(path)]
        if not same_name:
            return None
        name = min(same_name, key=lambda name: name != posixpath.normpath(path))
        self.unused.discard(name)
        return f"data:{_type_of(name)};base64,{base64.b64encode(self._files[name]).decode()}"


class Pictures:
    """The pictures that one cell can show."""

    def __init__(self, attachments: dict[str, Any], files: PictureFiles) -> None:
        self._files = files
        #: The cell's attachments that are pictures, in the notebook's format.
        self.attachments: dict[str, dict[str, str]] = {
            name: {kind: data}
            for name, bundle in attachments.items()
            if isinstance(bundle, dict)
            for kind in reversed(PICTURE_TYPES)
            if (data := _text(bundle.get(kind))) and is_base64(data)
        }

    def name_inline_data(self, source: str) -> str:
        """Colab pastes a picture as a long data address. Turn each one into an attachment."""

        def attach(match: re.Match[str]) -> str:
            name = f"inline-{len(self.attachments)}"
            self.attachments[name] = {match[1]: match[2]}
            return ATTACHMENT + name

        kinds = "|".join(map(re.escape, PICTURE_TYPES))
        return re.sub(rf"data:({kinds});base64,([A-Za-z0-9+/=]+)", attach, source)

    def find(self, address: str) -> str | None:
        """The picture as a data address, or None if it was not handed in."""
        if self._files.room < 0:
            return None
        for spelling in address, unquote(address):
            if found := self._attached(spelling) or self._files.find(spelling):
                self._files.room -= len(found)
                return found
        return None

    def _attached(self, address: str) -> str | None:
        bundle = self.attachments.get(address.removeprefix(ATTACHMENT), {})
        return next((f"data:{kind};base64,{data}" for kind, data in bundle.items()), None)


def _type_of(name: str) -> str | None:
    kind = mimetypes.guess_type(name)[0]
    return kind if kind in PICTURE_TYPES else None


def _text(value: Any) -> str:
    """A notebook stores text whole, or as a list of lines."""
    lines = value if isinstance(value, list) else [value]
    return "".join(lines) if all(isinstance(line, str) for line in lines) else ""
