"""Which labels arrive at each node of a graph, for all labels in one pass, as sets of bits."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from operator import itemgetter
from typing import Any, Generic, TypeVar

from awml.analysis.graphs import N, adjacency, components, explore

L = TypeVar("L", bound=Hashable)

_Bits = tuple[int, int]
"""A set of small numbers: the lowest it could hold, and a bit for each from there up."""
_EMPTY: _Bits = 0, 0


def _union(sets: Iterable[_Bits | None]) -> _Bits:
    union = _EMPTY
    for bits in sets:
        # Handing on the same set keeps a long chain from holding a copy for each node.
        if not union[1]:
            union = bits or _EMPTY
        elif bits and bits[1] and bits is not union:
            low = min(union[0], bits[0])
            union = low, _from(low, union) | _from(low, bits)
    return union


def _from(low: int, bits: _Bits) -> int:
    """A set's bits from `low` up."""
    return bits[1] << bits[0] - low if bits[0] >= low else bits[1] >> low - bits[0]


def _each(bits: _Bits) -> Iterator[int]:
    bit, mask = bits
    while mask:
        step = (mask & -mask).bit_length()
        yield bit + step - 1
        bit += step
        mask >>= step


class Numbering(Generic[L]):
    """Gives each label its bit. Only sets with the same numbering can be combined."""

    def __init__(self, labels: Iterable[L]) -> None:
        self.labels = list(dict.fromkeys(labels))
        self.bit_of = {label: bit for bit, label in enumerate(self.labels)}

    def only(self, labels: Iterable[L]) -> "Labels[L]":
        return Labels(self, _union((self.bit_of[label], 1) for label in labels))


class Labels(Collection[L]):
    """Some labels, in their numbering's order. Counting them doesn't list them."""

    def __init__(self, numbering: Numbering[L], bits: _Bits) -> None:
        self.numbering = numbering
        self.bits = bits
        self._count = bits[1].bit_count()

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[L]:
        return map(self.numbering.labels.__getitem__, _each(self.bits))

    def __contains__(self, label: Any) -> bool:
        bit = self.numbering.bit_of.get(label)
        return bit is not None and bit >= self.bits[0] and bool(_from(bit, self.bits) & 1)

    def __and__(self, other: "Labels[L]") -> "Labels[L]":
        low, mask = self.bits
        return Labels(self.numbering, (low, mask & _from(low, other.bits)))

    def __sub__(self, other: "Labels[L]") -> "Labels[L]":
        low, mask = self.bits
        return Labels(self.numbering, (low, mask & ~_from(low, other.bits)))

    def __or__(self, other: "Labels[L]") -> "Labels[L]":
        return Labels(self.numbering, _union((self.bits, other.bits)))


def as_labels(labels: Collection[Any]) -> Labels[Any]:
    return labels if isinstance(labels, Labels) else Numbering(labels).only(labels)


class Spread(Generic[N, L]):
    """Each label sets out from its seeds, and goes along the edges."""

    def __init__(
        self,
        edges: Iterable[tuple[N, N]],
        seeds: Iterable[tuple[N, L]],
        numbering: Numbering[L] | None = None,
    ) -> None:
        """By default, the labels are numbered in the order of their seeds."""
        seeds = list(seeds)
        self.numbering = numbering or Numbering(label for _, label in seeds)
        self._bits: dict[N, _Bits] = {}
        for node, label in seeds:
            self._bits[node] = _union((self._bits.get(node), (self.numbering.bit_of[label], 1)))
        self._flow(edges)

    @staticmethod
    def of_sets(
        edges: Iterable[tuple[N, N]], seeds: Iterable[tuple[N, Labels[L]]], numbering: Numbering[L]
    ) -> "Spread[N, L]":
        """From seeds that each have a whole set of labels."""
        spread: Spread[N, L] = Spread((), (), numbering)
        for node, labels in seeds:
            spread._bits[node] = _union((spread._bits.get(node), labels.bits))
        spread._flow(edges)
        return spread

    def onward(self, edges: Iterable[tuple[N, N]], starts: Iterable[N]) -> "Spread[N, L]":
        """Where the labels that have got to these nodes go next, along other edges."""
        spread: Spread[N, L] = Spread((), (), self.numbering)
        spread._bits = {node: self._bits[node] for node in starts if node in self._bits}
        spread._flow(edges)
        return spread

    def _flow(self, edges: Iterable[tuple[N, N]]) -> None:
        heads = adjacency(edges if self._bits else ())
        if not heads:
            return
        # Only what the seeds reach needs a graph.
        reached = explore(heads.__getitem__, self._bits)
        tails = adjacency((head, tail) for tail in reached for head in heads[tail])
        for component in components(tails):
            before = [tail for node in component for tail in tails[node]]
            bits = _union(map(self._bits.get, (*component, *before)))
            for node in component:
                self._bits[node] = bits

    def at(self, *nodes: N) -> Labels[L]:
        return Labels(self.numbering, _union(map(self._bits.get, nodes)))


class Renumbering(Generic[L]):
    """Carries sets over to another numbering, such as a later revision's, without listing them."""

    def __init__(self, counterpart: Callable[[L], L | None]) -> None:
        self._counterpart = counterpart
        self._moves: dict[tuple[Numbering[L], Numbering[L]], _BitMoves] = {}
        self._carried: dict[tuple[Numbering[L], _Bits, Numbering[L]], Labels[L]] = {}

    def __call__(self, labels: Labels[L], into: Numbering[L]) -> Labels[L]:
        """The counterparts of those labels that have one there."""
        old = labels.numbering
        if (old, into) not in self._moves:
            others = enumerate(map(self._counterpart, old.labels))
            targets = {bit: into.bit_of[other] for bit, other in others if other in into.bit_of}
            self._moves[old, into] = _BitMoves(targets)
        return Labels(into, self._moves[old, into].moved(labels.bits))

    def without(
        self, labels: Collection[Any], others: Iterable[Collection[Any] | None]
    ) -> Labels[L]:
        """Some labels, less the counterparts of all those in other sets."""
        left = as_labels(labels)
        for other in map(as_labels, filter(None, others)):
            # Many actions behind one store have the same sources.
            key = other.numbering, other.bits, left.numbering
            if key not in self._carried:
                self._carried[key] = self(other, left.numbering)
            left -= self._carried[key]
        return left


class _BitMoves:
    """Moves each bit of a set to its target, in whichever of three ways is quickest."""

    _DIGITS_IN_A_STEP = 30
    """About how many digits of a string are moved in the time that one set is shifted."""

    def __init__(self, targets: Mapping[int, int]) -> None:
        self._targets = targets
        self._shifts: dict[int, int] = {}
        """Most bits move by the same few distances. For each distance, the bits that do."""
        for bit, target in targets.items():
            self._shifts[target - bit] = self._shifts.get(target - bit, 0) | 1 << bit
        self._origins = {target: bit for bit, target in targets.items()}
        self._width = max(targets, default=0) + 1

    def moved(self, bits: _Bits) -> _Bits:
        low, mask = bits
        steps = min(mask.bit_count(), len(self._shifts))
        is_one_to_one = len(self._origins) == len(self._targets)
        if is_one_to_one and steps > self._width // self._DIGITS_IN_A_STEP + self._DIGITS_IN_A_STEP:
            return self._as_digits(bits)
        if steps < len(self._shifts):
            return _union((self._targets[bit], 1) for bit in _each(bits) if bit in self._targets)
        return _union(
            (low + shift, kept) if low + shift >= 0 else (0, kept >> -(low + shift))
            for shift, movers in self._shifts.items()
            if (kept := mask & (movers >> low))
        )

    @cached_property
    def _shuffle(self) -> Callable[[str], tuple[str, ...]]:
        """From digits that start at the lowest bit and end in a 0, to the highest target first."""
        targets = range(max(self._origins), -1, -1)
        return itemgetter(*(self._origins.get(target, -1) for target in targets))

    def _as_digits(self, bits: _Bits) -> _Bits:
        digits = f"{_from(0, bits):0{self._width}b}"[::-1] + "0"
        return 0, int("".join(self._shuffle(digits)), 2)
