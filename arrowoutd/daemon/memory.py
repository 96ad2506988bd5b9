"""A service at rest should hold no more than it needs."""

import ctypes
import gc


def give_back_memory() -> None:
    """glibc keeps the space of freed pictures until it is asked."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
