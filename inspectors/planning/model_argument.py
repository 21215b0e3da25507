"""Finds what a MODEL argument describes: a built-in name, a config file, a folder, or a model on the Hub."""

import os
from typing import NamedTuple

from inspectors.calculators.geometry import Unsizable, geometry_of
from inspectors.deployments.model_names import model_label, with_named_model
from inspectors.facts.errors import InputError
from inspectors.facts.fact import Evidence, Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import safe
from inspectors.facts.units import MIB
from inspectors.formats.json_text import find_documents
from inspectors.formats.text import Text
from inspectors.readers.models.hugging_face import read_model_config
from inspectors.readers.models.known_models import TABLE, named_in
from inspectors.runtimes import get_runtime

HUB = "hf://"


class Model(NamedTuple):
    label: str | None
    path: str
    """What a launch command calls it."""
    facts: Facts
    runtime: str | None = None
    """The one that its files were made for."""


def load_model(name: str, hub_timeout: float) -> Model:
    """Raises InputError."""
    if not name.startswith(HUB) and not os.path.lexists(name):
        return known_model(name)
    return _plain_config(name) or _read_in_full(name, hub_timeout)


def known_model(name: str) -> Model:
    """A model of the built-in table. It never takes the name for a path."""
    if not (known := named_in(name[:300])) or name.endswith(".json"):
        raise InputError(f"{name}: there is no such file or folder, and it is not a built-in model such as Qwen3-8B")
    facts = with_named_model(Facts([Fact.read(Key.MODEL_NAME, name, Standing.ASSUMED, Evidence(TABLE, None, name))]))
    if Key.LAYERS not in facts:
        raise InputError(f"{name}: it names several built-in models")
    is_path = "/" in name or name.lower() != known[-1].name.lower()
    return Model(model_label(facts), name if is_path else known[-1].hub, facts)


def _plain_config(name: str) -> Model | None:
    """The usual case, a clean Hugging Face config in a file, without loading every runtime's readers."""
    try:
        if not os.path.isfile(name) or os.path.getsize(name) > MIB:  # noqa: PTH113, PTH202
            return None
        with open(name, encoding="utf-8") as file:  # noqa: PTH123
            text = Text(safe(name), file.read())
        document = next(find_documents(text), None)
    except (OSError, ValueError):
        return None
    if not document or not document.whole or document.start or text.content[document.end :].strip():
        return None
    is_plain = (
        "model_type" in document.root
        and not {"builder_config", "edgellm_version", "architecture"} & document.root.keys()
    )
    reading = read_model_config(document) if is_plain else None
    if not reading or reading.problems or not reading.has(Key.LAYERS):
        return None
    if os.path.basename(name) == "config.json":  # noqa: PTH119
        from inspectors.sources.stored_weights import add_neighbours

        add_neighbours(reading, name)
    facts = with_named_model(Facts(reading.facts))
    return Model(model_label(facts), _folder_of(name), facts)


def _folder_of(name: str) -> str:
    if name.startswith(HUB):
        return name.removeprefix(HUB).partition("@")[0]
    return os.path.dirname(name) or "." if os.path.isfile(name) else name  # noqa: PTH113, PTH120


def _read_in_full(name: str, hub_timeout: float) -> Model:
    from inspectors.deployments.assembly import assemble
    from inspectors.sources.files import read_source
    from inspectors.sources.stored_weights import QUANT_CONFIG

    inputs = read_source(name, hub_timeout)
    for source in inputs.sources:
        # Without this file, a quantised model would be sized as a plain one.
        if source.name.endswith(QUANT_CONFIG) and source.has_problem:
            raise InputError(f"{source.name}: {source.message}")
    found = [(d, engine) for d in assemble(inputs.readings) for engine in d.engines if Key.LAYERS in engine.facts]
    if damaged := next((source for source in inputs.sources if source.has_problem), None):
        try:
            geometry_of(found[0][1].facts if found else Facts())
        except Unsizable:
            raise InputError(f"{damaged.name}: {damaged.message}") from None
    if len(found) != 1:
        raise InputError(f"{name}: it holds {'several models; name one' if found else 'no model or engine config'}")
    deployment, engine = found[0]
    runtime = deployment.runtime if get_runtime(deployment.runtime).serves_llm else None
    facts = Facts(fact for fact in engine.facts if fact.standing is not Standing.DEFAULT)
    return Model(engine.model, _folder_of(name), facts, runtime)
