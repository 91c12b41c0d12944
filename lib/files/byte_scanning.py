"""Count and find bytes in a large buffer, several times faster than the methods of `bytes`."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from lib.files.threads import map_batches

_CHUNK_BYTES = 1 << 20  # small enough that temporary arrays stay in the CPU cache
_MIN_CHUNKS_PER_THREAD = 4


def map_chunks[T](
    function: Callable[[int, NDArray[np.uint8]], T], content: bytes | memoryview, overlap: int = 0
) -> list[T]:
    """`function` of each chunk's offset and bytes, which include the first `overlap` bytes of the next."""
    buffer = np.frombuffer(content, np.uint8)
    return map_batches(
        lambda offsets: (
            function(start, buffer[start : start + _CHUNK_BYTES + overlap]) for start in offsets
        ),
        range(0, len(buffer), _CHUNK_BYTES),
        _MIN_CHUNKS_PER_THREAD,
    )


def count_occurrences(content: bytes, pattern: bytes) -> int:
    if len(pattern) > 1:
        return content.count(pattern)
    if pattern not in content:
        return 0
    return sum(map_chunks(lambda _, chunk: int(np.count_nonzero(chunk == pattern[0])), content))


def find_offsets(content: bytes, byte: bytes) -> NDArray[np.intp]:
    if byte not in content:
        return np.empty(0, np.intp)
    return np.concatenate(map_chunks(lambda start, chunk: start + np.flatnonzero(chunk == byte[0]), content))
