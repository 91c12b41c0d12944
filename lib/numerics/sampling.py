"""Seeded sampling of rows.

Only PCG64's raw bits are used: numpy keeps those the same on every platform and in every version,
which it does not promise for `Generator`'s methods.
"""

from collections.abc import Iterator

import numpy as np

from lib.numerics.alignment import require_same_index
from lib.numerics.validation import Matrix, Values, Vector, require_same_rows, validate_count, validate_labels


def create_bit_generator(seed: int) -> np.random.PCG64:
    """The source of random bits for `seed`."""
    return np.random.PCG64(validate_count(seed, "seed", minimum=0))


def draw_permutation(bit_generator: np.random.PCG64, count: int) -> Vector:
    """The integers below `count`, in random order."""
    # The faster, unstable sort is reproducible too, since 64-bit keys practically never tie.
    return np.argsort(bit_generator.random_raw(count))


def draw_uniform(bit_generator: np.random.PCG64, shape: tuple[int, ...]) -> Matrix:
    """Numbers distributed uniformly from −1 to 1."""
    return (bit_generator.random_raw(shape) >> np.uint64(11)) / 2.0**52 - 1


def draw_resamples(row_count: int, resample_count: int, seed: int) -> Iterator[Vector]:
    """For each resample, `row_count` row indices drawn with replacement."""
    bit_generator = create_bit_generator(seed)
    for _ in range(resample_count):
        yield (bit_generator.random_raw(row_count) % np.uint64(row_count)).astype(np.intp)


def assign_partitions(
    row_count: int, fractions: list[float], seed: int, groups: Values, stratify: Values
) -> Vector:
    """The partition index of each row. Partition sizes approximate `fractions`, and none is empty."""
    row_count = validate_count(row_count, "rows")
    require_same_index(groups, stratify, ("groups", "stratify"))
    row_groups = np.arange(row_count) if groups is None else _encode_labels(groups, row_count, "groups")
    strata = (
        np.zeros(row_count, np.intp) if stratify is None else _encode_labels(stratify, row_count, "stratify")
    )
    group_count = int(row_groups.max()) + 1
    if group_count < len(fractions):
        unit = "row(s)" if groups is None else "group(s)"
        raise ValueError(
            f"{group_count} {unit} cannot fill {len(fractions)} partitions. Use more data or fewer folds."
        )
    order = draw_permutation(create_bit_generator(seed), group_count)
    if groups is None:
        partitions = np.empty(row_count, dtype=np.intp)
        partitions[order[np.argsort(strata[order], kind="stable")]] = _interleave_partitions(
            row_count, fractions
        )
    else:
        stratum_counts = np.zeros((group_count, strata.max() + 1))
        np.add.at(stratum_counts, (row_groups, strata), 1)
        partitions = _assign_groups(stratum_counts, order, np.array(fractions))
    for empty_partition in np.flatnonzero(np.bincount(partitions, minlength=len(fractions)) == 0):
        candidates = np.flatnonzero(partitions == np.bincount(partitions).argmax())
        partitions[candidates[np.bincount(row_groups)[candidates].argmin()]] = empty_partition
    return partitions[row_groups]


def _interleave_partitions(row_count: int, fractions: list[float]) -> Vector:
    """Partition indices, evenly interleaved, so that any contiguous run of rows is split in proportion."""
    sizes = np.diff(np.floor(np.cumsum([0, *fractions]) * row_count + 0.5).astype(np.intp))
    positions = np.concatenate([(np.arange(size) + 0.5) / max(size, 1) for size in sizes])
    return np.repeat(np.arange(len(fractions)), sizes)[np.argsort(positions, kind="stable")]


def _assign_groups(stratum_counts: Matrix, order: Vector, fractions: Vector) -> Vector:
    """Assign each group to the partition that is furthest below its quota of that group's strata."""
    quotas = fractions[:, None] * stratum_counts.sum(axis=0)
    # Large groups go first, while the partitions can still be balanced. The rest stay in random order.
    sizes = stratum_counts.sum(axis=1)[order]
    order = order[np.argsort(-sizes * (sizes > quotas.sum(axis=1).min() / 10), kind="stable")]
    assigned_counts, partitions = np.zeros_like(quotas), np.empty(len(stratum_counts), dtype=np.intp)
    for group in order:
        counts = stratum_counts[group]
        partitions[group] = ((assigned_counts + counts / 2) / quotas * counts).sum(axis=1).round(9).argmin()
        assigned_counts[partitions[group]] += counts
    return partitions


def _encode_labels(labels: Values, row_count: int, name: str) -> Vector:
    labels = validate_labels(labels, name)
    require_same_rows(range(row_count), labels, ("rows", name))
    return np.unique(labels, return_inverse=True)[1]
