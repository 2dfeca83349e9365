"""Plain data: numbers, text, lists, dictionaries and numeric arrays, stored as JSON.

Whatever student code returns is reduced to this before it is judged, so nothing in it can run.
"""

import base64
import json
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

MAX_ENTRIES = 1_000_000
MAX_DEPTH = 8
MAX_TEXT = 2_000
NUMERIC_KINDS = "biuf"


def to_plain(value: Any, depth: int = 0) -> Any:
    """A copy of `value` as plain data. What has no such form becomes a short description."""
    if type(value) is float:
        return value
    if (
        type(value) is np.ndarray
        and value.dtype.kind in NUMERIC_KINDS
        and value.size <= MAX_ENTRIES
    ):
        return value.copy(order="C")
    if isinstance(value, complex | np.complexfloating):
        value = np.real_if_close(value)[()]
    if isinstance(value, np.generic):
        value = float(value) if isinstance(value, np.floating) else value.item()
    if value is None or isinstance(value, bool) or (isinstance(value, int) and abs(value) < 2**63):
        return value
    if isinstance(value, str):
        return value[:MAX_TEXT]
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, list | tuple | range | Mapping):
        if depth >= MAX_DEPTH or len(value) > MAX_ENTRIES:
            return f"<a {type(value).__name__} that is too large>"
        if isinstance(value, Mapping):
            return {str(name): to_plain(item, depth + 1) for name, item in value.items()}
        return [to_plain(item, depth + 1) for item in value]
    if hasattr(value, "toarray"):
        value = value.toarray()
    if hasattr(value, "__array__"):
        # `np.linalg.eig` gives real results in a complex type.
        array = np.real_if_close(np.asarray(value))
        if array.size > MAX_ENTRIES:
            return f"<an array of shape {array.shape}>"
        if array.dtype.kind in NUMERIC_KINDS:
            return array.copy(order="C").view(
                np.matrix if isinstance(value, np.matrix) else np.ndarray
            )
        return to_plain(array.tolist(), depth + 1)
    return f"<a {type(value).__name__}>"


def as_numbers(value: Any) -> np.ndarray | None:
    """Plain data as a float array, or None if it is not a regular block of numbers."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.astype(float) if array.dtype.kind in NUMERIC_KINDS else None


def dumps(data: Any) -> str:
    return json.dumps(data, default=_encode_array)


def loads(text: str | bytes) -> Any:
    """The inverse of `dumps`. Raises ValueError on anything malformed."""
    try:
        return _DECODER.decode(text if isinstance(text, str) else text.decode())
    except (TypeError, KeyError, RecursionError) as error:
        raise ValueError(f"malformed plain data: {error!r}") from error


def _encode_array(array: np.ndarray) -> dict[str, str]:
    kind = "matrix" if isinstance(array, np.matrix) else "array"
    header = " ".join([kind, array.dtype.str, *map(str, array.shape)])
    return {"$array": f"{header} {base64.b64encode(array.tobytes()).decode()}"}


def _decode_array(fields: dict[str, Any]) -> Any:
    if "$array" not in fields:
        return fields
    kind, dtype, *shape, content = str(fields["$array"]).split(" ")
    if np.dtype(dtype).kind not in NUMERIC_KINDS:
        raise ValueError(f"arrays of {dtype} are not plain data")
    array = np.frombuffer(base64.b64decode(content), dtype).reshape([int(n) for n in shape]).copy()
    return array.view(np.matrix) if kind == "matrix" else array


# `json.loads` would make a new one for each call, which costs more than a short text does.
_DECODER = json.JSONDecoder(object_hook=_decode_array)
