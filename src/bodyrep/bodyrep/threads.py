"""Keeps BLAS on one thread while bodyrep works.

Our matrices are small. On a busy machine, waking BLAS's threads for them made a frame 40 times slower.
"""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import numpy  # noqa: F401  The controller finds only the libraries that are already loaded.
from threadpoolctl import ThreadpoolController

P = ParamSpec("P")
R = TypeVar("R")

_BLAS = ThreadpoolController().select(user_api="blas")


def on_one_thread(function: Callable[P, R]) -> Callable[P, R]:
    @functools.wraps(function)
    def limited(*args: P.args, **kwargs: P.kwargs) -> R:
        with _BLAS.limit(limits=1):
            return function(*args, **kwargs)

    return limited
