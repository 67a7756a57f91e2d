"""The file format: a NumPy .npz archive of arrays, with a JSON manifest. It holds no code."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from minigraph.graph import Array

FORMAT, VERSION = "minigraph", 2
MAX_BYTES = 2**31
FilePath = str | os.PathLike[str]


class FileError(ValueError):
    """A model or session can't be saved as it is, or can't be read from this file."""


def write(path: FilePath, manifest: dict[str, Any], arrays: dict[str, Array]) -> None:
    """Write the whole file beside its place, then rename it, so a crash spoils no older file."""
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Can't save to {path}: there is no folder {target.parent}.")
    if sum(array.nbytes for array in arrays.values()) > MAX_BYTES // 2:
        raise FileError("A file can hold at most 1 GiB of arrays.")
    text = json.dumps({"format": FORMAT, "version": VERSION, **manifest}, default=_plain)
    entries: dict[str, Any] = {"manifest": np.array(text), **arrays}
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".saving-") as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            np.savez(file, **entries)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)


def _plain(number: Any) -> Any:
    return np.asarray(number).tolist()


@contextmanager
def reading(path: FilePath) -> Iterator[tuple[dict[str, Any], dict[str, Array]]]:
    """The manifest and the arrays. A fault in them, found here or in the block, is a FileError."""
    foreign = f"{path} is damaged, or is not a file that minigraph saved"
    with open(path, "rb") as file:
        try:
            if sum(entry.file_size for entry in ZipFile(file).infolist()) > MAX_BYTES:
                raise ValueError("it is too large")
            arrays = dict(np.lib.npyio.NpzFile(file, allow_pickle=False))
            manifest = json.loads(arrays.pop("manifest").item())
            if manifest["format"] != FORMAT:
                raise ValueError("it is of another format")
            is_newer = manifest["version"] > VERSION
        except Exception as error:  # Bad bytes raise nearly anything, from zip up to JSON.
            raise FileError(f"{foreign}.") from error
    if is_newer:
        raise FileError(
            f"{path} has format version {manifest['version']}, and this minigraph reads up to "
            f"{VERSION}. Upgrade minigraph to open it."
        )
    try:
        yield manifest, arrays
    except FileError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError, MemoryError) as error:
        raise FileError(f"{foreign}: {error}") from error
