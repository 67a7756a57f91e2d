"""A cell's source as Python reads it."""

from IPython.core.inputtransformer2 import TransformerManager


def plain_python(source: str) -> str:
    """The cell, with IPython's magics turned into calls."""
    return str(TransformerManager().transform_cell(source))
