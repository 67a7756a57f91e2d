"""Plain data is all that leaves a learner's process: text, numbers, arrays, lists and dicts."""

import base64
import json
from typing import Any

import numpy as np

_DTYPES = {"f": "<f8", "i": "<i8", "u": "<i8", "b": "?"}
_ARRAY = "array of"
MOST_AXES, LONGEST_AXIS = 8, 1_000_000


def plain(value: Any) -> Any:
    """The value as it would be after `encode` and `decode`, so that home and grading agree."""
    if isinstance(value, np.ndarray) and value.dtype.kind in _DTYPES:
        return np.asarray(value, _DTYPES[value.dtype.kind])
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    raise TypeError(f"`observe` has to return plain data, not a {type(value).__name__}")


def encode(data: Any) -> bytes:
    return json.dumps(data, default=_array_as_dict).encode()


def decode(content: bytes) -> Any:
    """Nothing in `content` is ever run. Content that makes no sense raises an Exception."""
    return json.loads(content, object_hook=_dict_as_array)


def _array_as_dict(array: np.ndarray) -> dict[str, Any]:
    content = base64.b64encode(array.tobytes()).decode()
    return {_ARRAY: array.dtype.kind, "shape": array.shape, "content": content}


def _dict_as_array(fields: dict[str, Any]) -> Any:
    if _ARRAY not in fields:
        return fields
    shape = fields["shape"]
    if len(shape) > MOST_AXES or max(shape, default=0) > LONGEST_AXIS:
        raise ValueError("an array is too large")
    content = bytearray(base64.b64decode(fields["content"]))
    return np.frombuffer(content, _DTYPES[fields[_ARRAY]]).reshape(shape)
