"""Holds Python's garbage collector off while something large is built."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collection_paused() -> Iterator[None]:
    """Reading makes many objects and little garbage, so collections only make a long file slower than its length.

    None is forced at the end: that would keep the collector from ever starting a full one, which frees old rulesets.
    """
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()
