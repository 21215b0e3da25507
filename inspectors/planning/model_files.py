"""Reads a MODEL argument that is a config file, a folder, or a model on the Hub."""

from pathlib import Path

from inspectors.calculators.geometry import Unsizable, geometry_of
from inspectors.deployments.assembly import assemble
from inspectors.facts.errors import InputError
from inspectors.facts.fact import Facts, Standing
from inspectors.facts.keys import Key
from inspectors.planning.model_argument import Model
from inspectors.runtimes import get_runtime
from inspectors.sources.files import HUB, read_path, read_source
from inspectors.sources.stored_weights import QUANT_CONFIG


def _folder_of(name: str) -> str:
    if name.startswith(HUB):
        return name.removeprefix(HUB).partition("@")[0]
    return str(Path(name).parent) if Path(name).is_file() else name


def read_model(name: str, hub_timeout: float) -> Model:
    """Raises InputError."""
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
