"""Checks and lessons give arguments by position, and an answer may have put some after a `*`."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from types import FunctionType
from typing import Any

Function = Callable[..., Any]


def by_position(function: Function, parameters: Sequence[str]) -> Function:
    """`function`, or one that passes on by name what it takes in no other way.

    `parameters` are the exercise's. Those that the answer has renamed go by their order.
    """
    own = inspect.unwrap(function)
    if not isinstance(own, FunctionType) or own.__code__.co_flags & inspect.CO_VARARGS:
        return function
    count = own.__code__.co_argcount
    keywords = own.__code__.co_varnames[count : count + own.__code__.co_kwonlyargcount]
    if not keywords:
        return function
    spare = (name for name in keywords if name not in parameters)
    names = [name if name in keywords else next(spare, name) for name in parameters[count:]]

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if len(args) > count + len(names):
            return function(*args, **kwargs)
        return function(*args[:count], **dict(zip(names, args[count:], strict=False)), **kwargs)

    return call
