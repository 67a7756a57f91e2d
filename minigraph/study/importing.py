"""Import from the learner's library as it is on disk now, and leave no trace of the import."""

import importlib
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from minigraph.checker.learner_code import silenced
from minigraph.checker.watchdog import Limits, Stopped
from minigraph.study.lenient_watchdog import LineLimit

#: Definitions take a few lines each. More than this is a training run, or an endless loop.
_LIMITS = Limits(lines=20_000, cpu_seconds=30, seconds=120)


def import_afresh(package: Path, module: str, name: str) -> Any:
    """`from package.module import name`. `__init__` is left out, as it imports every module."""
    top = package.name
    empty = ModuleType(top)
    empty.__path__ = [str(package)]
    hidden = _unload(top)
    sys.modules[top] = empty
    sys.path_importer_cache.pop(str(package), None)
    # Bytecode goes by whole seconds and file size, so it would miss a quick change of one sign.
    setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with silenced():
            limit = LineLimit(_LIMITS, counted=(top, "minigraph.graph"))
            return getattr(limit.call(importlib.import_module, f"{top}.{module}"), name)
    except Stopped:
        raise ImportError("importing it would start a long computation") from None
    except SystemExit:
        raise ImportError("importing it would stop Python") from None
    finally:
        sys.dont_write_bytecode = setting
        _unload(top)
        sys.modules.update(hidden)


def _unload(top: str) -> dict[str, ModuleType]:
    names = [name for name in list(sys.modules) if name.partition(".")[0] == top]
    return {name: sys.modules.pop(name) for name in names}
