"""Shows how far a long cell has got.

It only prints, and the same text in every run, so it suits any notebook viewer and nbval.
"""

from collections.abc import Collection, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def progress(items: Collection[Item], title: str) -> Iterator[Item]:
    """Yields the items, while one line grows: `title: 10% 20% ... 100%`."""
    print(f"{title}:", end="", flush=True)
    try:
        for done, item in enumerate(items, start=1):
            yield item
            tenths = 10 * done // len(items)
            if tenths > 10 * (done - 1) // len(items):
                print(f" {10 * tenths}%", end="", flush=True)
    finally:
        print()
