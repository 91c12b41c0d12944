"""Divide work that releases the GIL among the processor's cores."""

import math
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

_MAX_THREAD_COUNT = 6


def map_batches[T](
    function: Callable[[range], Iterable[T]], items: range, min_batch_size: int = 1
) -> list[T]:
    """The results of `function` on one contiguous batch of `items` per thread, concatenated in order."""
    thread_count = min(os.process_cpu_count() or 1, _MAX_THREAD_COUNT, len(items) // min_batch_size)
    if thread_count < 2:
        return list(function(items))
    size = math.ceil(len(items) / thread_count)
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    with ThreadPoolExecutor(thread_count) as executor:
        return list(chain.from_iterable(executor.map(lambda batch: list(function(batch)), batches)))
