"""What n8n's editor calls each type of node."""

import json
import pathlib
import re
from functools import cache, lru_cache

from awml.formats.n8n.knowledge.nodes import node_type

NAMES = pathlib.Path(__file__).with_name("type_names.json")


@cache
def _names() -> dict[str, str]:
    table: dict[str, str] = json.loads(NAMES.read_bytes())
    return table


def spelled_out(id_: str) -> str:
    """`googleSheets` is Google Sheets."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", id_)
    return words[:1].upper() + words[1:]


@lru_cache(maxsize=1024)
def type_name(name: str) -> str:
    known = node_type(name, 1)
    if known.row is None:
        return spelled_out(name.rpartition(".")[2])
    own = _names().get(known.kind) or spelled_out(known.kind)
    return f"{own} Tool" if known.suffix else own
