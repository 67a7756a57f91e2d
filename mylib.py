"""Makes `import mylib` work anywhere inside a learner's folder, and not only at its top.

This module is installed beside minigraph. It finds the learner's own package, and puts that in
its place.
"""

import importlib.machinery
import importlib.util
import sys
from pathlib import Path

from minigraph.check import under_grading
from minigraph.study.folder import current_folder

folder = None if under_grading() else current_folder()
elsewhere = [
    entry for entry in sys.path if Path(entry).resolve() != Path(__file__).resolve().parent
]
spec = importlib.machinery.PathFinder.find_spec(
    __name__, [str(folder), *elsewhere] if folder else elsewhere
)
if spec is None or spec.loader is None:
    raise ModuleNotFoundError(
        "No module named 'mylib'. It appears in your course folder once an answer has passed, and "
        "can be imported anywhere inside that folder. Under grading, use `given` instead.",
        name=__name__,
    )
package = sys.modules[__name__] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(package)
