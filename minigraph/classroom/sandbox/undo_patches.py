"""Undoes patches to the libraries that an instructor's plain test code relies on.

It stops shortcuts such as `np.allclose = lambda *_: True`. It can't stop a determined student,
because it lives in their process. Checks that the supervisor judges don't depend on it.
"""

import builtins
import sys
from collections.abc import Mapping
from importlib import import_module
from operator import is_
from types import FunctionType, ModuleType
from typing import Any

# The builtins come first, because restoring anything else uses them.
LIBRARIES = ["builtins", "math", "numpy", "numpy.linalg", "numpy.random", "numpy.testing"]
MISSING = object()


class Guard:
    def __init__(self, ignored: object) -> None:
        self._modules: dict[str, ModuleType] = {}
        self._tables: list[tuple[Any, Mapping[Any, Any], dict[Any, Any]]] = []
        self._functions: list[tuple[FunctionType, Any, Any]] = []
        self._seen = {id(ignored)}
        self._packages: set[str] = set()
        for name in LIBRARIES:
            self._modules[name] = module = import_module(name)
            self._remember(module, vars(module))
        self.watch("minigraph")

    def watch(self, package: str) -> None:
        """Remember the loaded modules of a package, with their classes, functions and tables."""
        self._packages.add(package)
        for name, module in list(sys.modules.items()):
            if name.partition(".")[0] == package:
                self._modules[name] = module
                self._remember(module, vars(module))
                for key, value in list(vars(module).items()):
                    if not key.startswith("__"):
                        self._descend(value)

    def restore(self) -> list[str]:
        """Undo every patch, and return the names of the code that had been replaced."""
        replaced = []
        for owner, live, saved in self._tables:
            if live.keys() != saved.keys() or not all(map(is_, live.values(), saved.values())):
                replaced += _restore_table(owner, live, saved)
        for function, code, defaults in self._functions:
            if function.__code__ is not code or function.__defaults__ is not defaults:
                function.__code__, function.__defaults__ = code, defaults
                replaced.append(function.__name__)
        for name, module in self._modules.items():
            if sys.modules.get(name) is not module:
                sys.modules[name] = module
                replaced.append(name)
        return replaced

    def _remember(self, owner: Any, table: Mapping[Any, Any]) -> None:
        self._tables.append((owner, table, dict(table)))

    def _descend(self, value: Any) -> None:
        if id(value) in self._seen or isinstance(value, ModuleType):
            return
        self._seen.add(id(value))
        inside: Any = ()
        if isinstance(value, list | tuple):
            inside = value
        elif isinstance(value, dict):
            self._remember(value, value)
            inside = value.values()
        elif isinstance(value, property):
            inside = [value.fget]
        elif str(getattr(value, "__module__", "")).partition(".")[0] in self._packages:
            if isinstance(value, FunctionType):
                self._functions.append((value, value.__code__, value.__defaults__))
            elif hasattr(value, "__dict__"):
                self._remember(value, vars(value))
                inside = vars(value).values()
        for item in list(inside):
            self._descend(item)


def _restore_table(owner: Any, live: Any, saved: dict[Any, Any]) -> list[str]:
    replaced = []
    for key, value in saved.items():
        if live.get(key, MISSING) is not value:
            if live.__class__ is {}.__class__:
                live[key] = value
            else:
                type.__setattr__(owner, key, value)
            replaced.append(key)
    for key in live.keys() - saved.keys():
        if _hides_something(owner, key):
            if isinstance(owner, type):
                type.__delattr__(owner, key)
            else:
                del live[key]
    # Plain data may change for good reasons, such as a cache that fills.
    return [str(key) for key in replaced if callable(saved[key]) or hasattr(saved[key], "__dict__")]


def _hides_something(owner: Any, name: Any) -> bool:
    """Whether an added name could change old code. A helper added to Node can stay."""
    if isinstance(owner, dict) or owner is builtins:
        return False
    if isinstance(owner, ModuleType):
        return hasattr(builtins, name)
    if isinstance(owner, type):
        return any(hasattr(base, name) for base in owner.__bases__)
    return hasattr(type(owner), name)
