"""Trades BLAS's threads for the caller's own."""

from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import ThreadpoolController


@contextmanager
def own_threads(blas: ThreadpoolController) -> Iterator[int]:
    """Holds BLAS to one thread, and gives the number that it was allowed."""
    allowed = min((library["num_threads"] for library in blas.info()), default=1)
    with blas.limit(limits=1):
        yield allowed
