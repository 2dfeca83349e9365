"""Recorded calls of a right helper, which can stand in for it where its code may not go.

Each result is sealed with its own arguments. So the record gives student code nothing that calling
the helper with those very arguments would not, and it answers no other call.
"""

import base64
import hashlib
from functools import lru_cache
from typing import Any

import numpy as np

from course_lib.checking import plain

# Arguments count as the same if they agree to eight digits. The shift keeps round numbers away
# from the edges of the grid, where the order of a sum could tip them over.
_GRID, _SHIFT = 1e8, 0.3183
MISSING = object()


def call_digest(record: dict[str, Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
    """`record` has the helper's `parameters` and `defaults`. "" if the call cannot be recorded."""
    names = record["parameters"]
    given = record["defaults"] | dict(zip(names, args, strict=False)) | kwargs
    if len(args) > len(names) or given.keys() != set(names):
        return ""
    parts = []
    for name in names:
        if (array := plain.as_numbers(given[name])) is None:
            return ""
        parts.append(_array_digest(array.shape, array.tobytes()))
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


@lru_cache(maxsize=256)
def _array_digest(shape: tuple[int, ...], content: bytes) -> bytes:
    entries = np.frombuffer(content)
    scale = np.maximum.reduce(np.abs(entries[np.isfinite(entries)]), initial=0) or 1.0
    steps = np.floor(np.concatenate((entries / scale, [np.log(scale)])) * _GRID + _SHIFT) + 0.0
    return hashlib.sha256(str(shape).encode() + steps.astype("<f8").tobytes()).digest()


def seal(record: dict[str, Any]) -> dict[str, Any]:
    results = {
        _label(digest): base64.b64encode(_cipher(digest, plain.dumps(result).encode())).decode()
        for digest, result in record["results"].items()
    }
    return record | {"results": results}


def look_up(sealed: dict[str, Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    digest = call_digest(sealed, args, kwargs)
    if (text := sealed["results"].get(_label(digest))) is None:
        return MISSING
    return _as_returned(plain.loads(_cipher(digest, base64.b64decode(text))))


def _as_returned(result: Any) -> Any:
    if isinstance(result, list):
        return tuple(map(_as_returned, result))
    return np.float64(result) if isinstance(result, float) else result


def _label(digest: str) -> str:
    return hashlib.sha256(f"label {digest}".encode()).hexdigest()[:16]


def _cipher(digest: str, content: bytes) -> bytes:
    """Its own inverse."""
    stream = hashlib.shake_256(f"seal {digest}".encode()).digest(len(content))
    return (int.from_bytes(content) ^ int.from_bytes(stream)).to_bytes(len(content))
