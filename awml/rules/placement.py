"""Each implementation puts each part in one block."""

from collections.abc import Iterator

from awml.analysis.flow import Flow
from awml.finding import Hit, Note
from awml.model import Block, Implementation, Kind
from awml.rules.registry import rule
from awml.wording import listing, quote

_NEED_NO_BLOCK = frozenset({Kind.TRIGGER, Kind.COMMENT, None})
_MOST_NAMED = 3


@rule("placement.once", "A part is in one block at most")
def part_is_placed_once(flow: Flow) -> Iterator[Hit]:
    """Within one implementation a part runs in one place, so it is listed once. Work that happens
    in two places is two parts."""
    for implementation in flow.workflow.implementations:
        firsts: dict[str, tuple[Block, int]] = {}
        for block in implementation.blocks:
            for index, name in enumerate(block.parts):
                if name not in firsts:
                    firsts[name] = block, index
                elif name in flow.parts:
                    first, position = firsts[name]
                    yield Hit(
                        flow.parts[name],
                        f"{flow.parts[name]} is listed again in {implementation}",
                        "keep it only in the block where it runs",
                        at=block.span("parts", index),
                        related=(Note(first.span("parts", position), f"first in {first}"),),
                        also=(block,),
                    )


def _is_whole(implementation: Implementation) -> bool:
    broken_list = any("parts" in block.damaged for block in implementation.blocks)
    return not broken_list and "blocks" not in implementation.damaged


@rule("placement.complete", "Every part has a place in every implementation")
def part_is_placed(flow: Flow) -> Iterator[Hit]:
    """An implementation says where all of the work runs, so its blocks list every part. Triggers
    and comments may be left out."""
    placed: dict[Implementation, set[str]] = {}
    for implementation in filter(_is_whole, flow.workflow.implementations):
        names = {name for block in implementation.blocks for name in block.parts}
        # A misspelt id has had its finding.
        meant = [flow.meant_by(name) for name in names if name not in flow.parts]
        placed[implementation] = names.union(part.id for part in meant if part)
    everywhere = set.intersection(*placed.values()) if placed else flow.parts
    for part in flow.parts.values():
        if part.id not in everywhere and part.kind not in _NEED_NO_BLOCK:
            lacking = []
            for implementation, names in placed.items():
                if part.id not in names:
                    lacking.append(implementation)
                    if len(lacking) > _MOST_NAMED:
                        break
            ids = [quote(each.id) if i < _MOST_NAMED else "more" for i, each in enumerate(lacking)]
            yield Hit(
                part,
                f"{part} is in no block of implementation{'s' * (len(ids) > 1)} {listing(ids)}",
                'add its id to the "parts" of the block where it runs',
                related=(Note(lacking[0].span("blocks", key=True), "none of these lists it"),),
            )
