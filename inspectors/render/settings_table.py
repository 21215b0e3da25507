"""An engine's facts side by side: built, configured and observed."""

from collections.abc import Iterable
from dataclasses import dataclass

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.vocabulary import AnyKey

COLUMNS = {
    "Model or build": (Standing.BUILT, Standing.REQUESTED, Standing.DECLARED),
    "Configured": (Standing.CONFIGURED,),
    "Observed": (Standing.OBSERVED,),
}

_ORDER = list(Key)
_SECTIONS = (
    ("Limits and switches", Key.MAX_BATCH_SIZE, Key.EXCLUDE_INPUT),
    ("KV cache", Key.KV_DTYPE, Key.POOL_BYTES),
    ("Layout", Key.TP, Key.SPLIT_ROLE),
    ("Model", Key.MODEL_NAME, Key.DTYPE),
    ("Weights", Key.QUANTIZATION, Key.STORED_BYTES),
    ("Software", Key.RUNTIME_VERSION, Key.WSL),
    ("Memory at start-up, per GPU", Key.TOTAL_MEMORY, Key.TRANSFER_BYTES),
    ("Sampling", Key.SHIPPED_BY, Key.SAVE_SYSTEM_PROMPT),
)
# Two of these can differ and both be right: one path is inside a container, and names have several spellings.
_NEVER_CONFLICT = (Key.MODEL_PATH, Key.ENGINE_PATH, Key.SETTINGS_FILE, Key.ARCHITECTURE, Key.QUANTIZATION)


@dataclass(frozen=True)
class Row:
    key: AnyKey
    cells: tuple[Fact | None, ...]
    """One for each of COLUMNS."""
    in_effect: Fact
    differs: bool


def settings_table(facts: Facts) -> dict[str, list[Row]]:
    sections = {}
    groups: dict[str, Iterable[AnyKey]] = {
        title: _ORDER[_ORDER.index(first) : _ORDER.index(last) + 1] for title, first, last in _SECTIONS
    }
    groups["Other"] = dict.fromkeys(
        fact.key for fact in facts if fact.standing.stated and not isinstance(fact.key, Key)
    )
    for title, keys in groups.items():
        rows = []
        for key in keys:
            if in_effect := facts.get(key):
                cells = tuple(facts.get(key, *standings) for standings in COLUMNS.values())
                values = {str(cell).lower() for cell in cells if cell and cell.value not in (None, "auto")}
                rows.append(Row(key, cells, in_effect, len(values) > 1 and key not in _NEVER_CONFLICT))
        if rows:
            sections[title] = rows
    return sections
