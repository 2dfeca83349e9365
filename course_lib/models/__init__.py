"""Finished models. Each is imported on first use, since a handout holds only some of them."""

from importlib import import_module
from typing import Any

_MODULES = {"DualSVM": "dual", "LinearSVM": "linear", "train_grid": "sweep"}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
