"""Features learned from image patches."""

import importlib
from typing import Any

__all__ = ["PatchFeatures"]


def __getattr__(name: str) -> Any:
    # PatchFeatures holds lesson 10's answers, so that lesson's handout must work without it.
    if name in __all__:
        return getattr(importlib.import_module(f"{__name__}.transformer"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
