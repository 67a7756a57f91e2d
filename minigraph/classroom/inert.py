"""Makes a student's text and outputs safe to show: nbgrader's pages pass HTML on as it is."""

import html
import re
from typing import Any
from urllib.parse import quote

from nbformat import NotebookNode, from_dict

from minigraph.classroom.sandbox.job import Outcome

IMAGES = ("image/png", "image/jpeg")


def markdown(source: str, attachments: dict[str, Any]) -> dict[str, Any]:
    """A Markdown cell's fields. With a space after `<`, no tag opens and formulas still read."""
    pictures = {
        name: {kind: "".join(bundle[kind])}
        for name, bundle in attachments.items()
        for kind in IMAGES
        if quote(name) == name and isinstance(bundle, dict) and _is_base64(bundle.get(kind))
    }
    source = re.sub(r"<(?=[A-Za-z/!?])", "< ", source)
    # A link may lead to the web or to a kept picture. `javascript:` would run, and nbconvert
    # gives up on the whole page over an attachment that isn't there.
    targets = ["https?://", "#", *(rf"attachment:{re.escape(name)}\)" for name in pictures)]
    source = re.sub(rf"\](?=[(:])(?![(:] *(?:{'|'.join(targets)}))", "] ", source)
    return {"source": source} | ({"attachments": pictures} if pictures else {})


def notice(title: str, lines: list[str]) -> str:
    """Markdown that shows the lines just as they are."""
    items = "".join(f"<li>{html.escape(' '.join(line.split()))}</li>" for line in lines)
    return f'<div class="alert alert-info tex2jax_ignore"><b>{title}</b><ul>{items}</ul></div>'


def outputs(outcome: Outcome, is_test: bool) -> list[NotebookNode]:
    """A cell's outputs. From a test's, nbgrader reads exactly the mark that the test earned."""
    shown: list[dict[str, Any]] = []
    for kind, data in outcome.shown:
        if kind in ("stdout", "stderr"):  # a warning on a test's stderr would mean 0
            name = "stdout" if is_test else kind
            shown.append({"output_type": "stream", "name": name, "text": data})
        elif kind == "text/plain" or (kind in IMAGES and _is_base64(data)):
            shown.append({"output_type": "display_data", "data": {kind: data}, "metadata": {}})
    if not outcome.finished:
        lines = (outcome.error or "This cell did not run to its end.").splitlines()
        name = "CheckFailed" if outcome.mistake else "Error"
        shown.append({"output_type": "error", "ename": name, "evalue": "", "traceback": lines})
    elif is_test and outcome.value:
        result = {"data": {"text/plain": outcome.value}, "metadata": {}, "execution_count": None}
        shown.append({"output_type": "execute_result", **result})
    return [from_dict(output) for output in shown]


def _is_base64(data: Any) -> bool:
    lines = data if isinstance(data, list) else [data]
    return all(isinstance(line, str) and re.fullmatch(r"[A-Za-z0-9+/=\s]*", line) for line in lines)
