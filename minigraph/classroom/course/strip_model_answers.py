"""Keeps the parts of a model answer that nbgrader overlooks out of the released notebook."""

from typing import Any
from urllib.parse import unquote

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor


class ClearLeftovers(NbGraderPreprocessor):
    """Runs after the solutions are cleared. Removes their pictures and saved widgets."""

    def preprocess(self, notebook: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        notebook.metadata.pop("widgets", None)
        for cell in notebook.cells:
            text = f"{cell.source}\n{unquote(cell.source)}"
            for name in list(cell.get("attachments", {})):
                if f"attachment:{name}" not in text:
                    del cell.attachments[name]
        return notebook, resources
