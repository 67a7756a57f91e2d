"""A cell's source as Python reads it."""

import re

from IPython.core.inputtransformer2 import TransformerManager


def plain_python(source: str) -> str:
    """The cell, with IPython's magics turned into calls."""
    if not re.search(r"^\s*[%!?>]|=\s*[%!]|\?\s*$|\A\s", source, re.MULTILINE):
        return source  # most cells have none, and the transformer is slow
    return str(TransformerManager().transform_cell(source))
