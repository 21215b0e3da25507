"""Finds what a MODEL argument describes: a built-in name, a config file, a folder, or a model on the Hub."""

import os
from pathlib import Path
from typing import NamedTuple

from inspectors.calculators.geometry import Unsizable, geometry_of
from inspectors.deployments.assembly import assemble
from inspectors.deployments.model_names import model_label, with_named_model
from inspectors.facts.errors import InputError
from inspectors.facts.fact import Evidence, Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.readers.models.known_models import TABLE, named_in
from inspectors.runtimes import get_runtime
from inspectors.sources.files import HUB, read_path, read_source
from inspectors.sources.stored_weights import QUANT_CONFIG


class Model(NamedTuple):
    label: str | None
    path: str
    """What a launch command calls it."""
    facts: Facts
    runtime: str | None = None
    """The one that its files were made for."""


def load_model(name: str, hub_timeout: float) -> Model:
    """Raises InputError."""
    if name.startswith(HUB) or os.path.lexists(name):
        return _read_model(name, hub_timeout)
    return known_model(name)


def known_model(name: str) -> Model:
    """A model of the built-in table. It never takes the name for a path."""
    if not (known := named_in(name[:300])) or name.endswith(".json"):
        raise InputError(f"{name}: there is no such file or folder, and it is not a built-in model such as Qwen3-8B")
    facts = with_named_model(Facts([Fact.read(Key.MODEL_NAME, name, Standing.ASSUMED, Evidence(TABLE, None, name))]))
    if Key.LAYERS not in facts:
        raise InputError(f"{name}: it names several built-in models")
    is_path = "/" in name or name.lower() != known[-1].name.lower()
    return Model(model_label(facts), name if is_path else known[-1].hub, facts)


def _folder_of(name: str) -> str:
    if name.startswith(HUB):
        return name.removeprefix(HUB).partition("@")[0]
    return str(Path(name).parent) if Path(name).is_file() else name


def _read_model(name: str, hub_timeout: float) -> Model:
    inputs = read_source(name, hub_timeout)
    if Path(name).name == "config.json" and (quant_config := Path(name).with_name(QUANT_CONFIG)).is_file():
        inputs += read_path(quant_config)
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
