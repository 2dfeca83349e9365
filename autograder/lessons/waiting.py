"""A bar on the terminal for a step that turns out to be slow. It leaves no trace."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def bar(items: Iterable[Any] | None, what: str, unit: str, total: int | None = None) -> tqdm:
    return tqdm(items, what, total, unit=f" {unit}", delay=1, disable=None, leave=False)
