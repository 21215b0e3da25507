"""What a MODEL argument describes, and the built-in models that it may name."""

from typing import NamedTuple

from inspectors.deployments.model_names import model_label, with_named_model
from inspectors.facts.errors import InputError
from inspectors.facts.fact import Evidence, Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.readers.models.known_models import TABLE, named_in


class Model(NamedTuple):
    label: str | None
    path: str
    """What a launch command calls it."""
    facts: Facts
    runtime: str | None = None
    """The one that its files were made for."""


def known_model(name: str) -> Model:
    """A model of the built-in table. It never takes the name for a path."""
    if not (known := named_in(name[:300])) or name.endswith(".json"):
        raise InputError(f"{name}: there is no such file or folder, and it is not a built-in model such as Qwen3-8B")
    facts = with_named_model(Facts([Fact.read(Key.MODEL_NAME, name, Standing.ASSUMED, Evidence(TABLE, None, name))]))
    if Key.LAYERS not in facts:
        raise InputError(f"{name}: it names several built-in models")
    is_path = "/" in name or name.lower() != known[-1].name.lower()
    return Model(model_label(facts), name if is_path else known[-1].hub, facts)
