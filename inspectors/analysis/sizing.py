"""The `kv` and `shard` questions: a model and settings in, a calculation and its findings out."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from inspectors.analysis.calculations import (
    DEFAULT_RUNTIME,
    chosen,
    kv_budget,
    sharding,
    why_no_sharding,
    with_defaults,
)
from inspectors.analysis.deployments import assemble
from inspectors.analysis.diagnosis import Diagnosis
from inspectors.analysis.files import read_path
from inspectors.analysis.naming import model_label, with_named_model
from inspectors.calculators.geometry import ELEMENT_BYTES
from inspectors.calculators.known_models import named_in
from inspectors.facts.budget import KvBudget, Sharding
from inspectors.facts.deployment import Deployment, Engine
from inspectors.facts.errors import InputError
from inspectors.facts.fact import Evidence, Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.units import MIB, listed
from inspectors.facts.versions import release
from inspectors.runtimes import all_runtimes, get_runtime

SETTINGS = {
    "runtime_version": Key.RUNTIME_VERSION,
    "backend": Key.BACKEND,
    "tp": Key.TP,
    "pp": Key.PP,
    "kv_dtype": Key.KV_DTYPE,
    "block_size": Key.BLOCK_SIZE,
    "max_len": Key.MAX_SEQ_LEN,
    "max_seqs": Key.MAX_BATCH_SIZE,
    "max_batched_tokens": Key.MAX_BATCHED_TOKENS,
    "max_kv_tokens": Key.MAX_KV_TOKENS,
    "quantization": Key.QUANTIZATION,
    "fraction": Key.FRACTION,
    "kv_memory": Key.KV_BUDGET,
    "free_memory": Key.FREE_MEMORY,
}

_MEMORY = (Key.FREE_MEMORY, Key.KV_BUDGET)
_LOGGED = (Key.POOL_BLOCKS, Key.POOL_TOKENS, Key.POOL_BYTES, Key.TOKEN_BYTES, Key.TOTAL_MEMORY, *_MEMORY)


def llm_runtimes() -> list[str]:
    return [runtime.id for runtime in all_runtimes().values() if runtime.serves_llm and not runtime.neutral]


def describe(model: str | Path, runtime: str | None, settings: Mapping[Key, object]) -> Deployment:
    """A deployment of one engine: the settings, then what MODEL says, then the runtime's defaults."""
    _check_runtime(runtime)
    given = Facts(chosen(settings, "settings"))
    _check(given)
    found_runtime, facts = _load(str(model))
    return _one_engine(runtime or found_runtime or DEFAULT_RUNTIME, Facts(facts.without(*_LOGGED), given))


def describe_known(name: str) -> Deployment:
    """A model of the built-in table. Unlike `describe`, it never takes the name for a path."""
    return _one_engine(DEFAULT_RUNTIME, _known(name))


def _one_engine(runtime: str, facts: Facts) -> Deployment:
    if (facts.count(Key.PP) or 1) > 1 and not get_runtime(runtime).has_pipeline_stages:
        raise InputError(f"{Key.PP.label}: {get_runtime(runtime).title} has no pipeline stages")
    facts = with_defaults(facts, runtime)
    engine = Engine(None, facts, model_label(facts), kv=kv_budget(runtime, facts), sharding=sharding(facts))
    return Deployment(f"{runtime}-1", runtime, None, facts.version, facts, [engine])


def _check_runtime(runtime: str | None) -> None:
    if runtime and runtime not in llm_runtimes():
        raise InputError(f"runtime: {runtime!r} is not one of {listed(llm_runtimes())}")


def _check(given: Facts) -> None:
    if (fraction := given.number(Key.FRACTION)) is not None and not 0 < fraction <= 1:
        raise InputError(f"{Key.FRACTION.label}: {fraction:g} is not between 0 and 1")
    if (version := given.text(Key.RUNTIME_VERSION)) and not release(version):
        raise InputError(f"{Key.RUNTIME_VERSION.label}: {version!r} is not a version such as 0.20.0")
    if (dtype := given.text(Key.KV_DTYPE)) and dtype not in ("auto", *ELEMENT_BYTES):
        raise InputError(f"{Key.KV_DTYPE.label}: {dtype!r} is not one of {listed(['auto', *ELEMENT_BYTES])}")
    if (backend := given.text(Key.BACKEND)) and backend not in ("engine", "pytorch"):
        raise InputError(f"{Key.BACKEND.label}: {backend!r} is neither engine nor pytorch")
    if all(key in given for key in _MEMORY):
        raise InputError("give the free memory or the KV memory, not both")
    for key in _MEMORY:
        if key in given and (given.count(key) or 0) < MIB:
            raise InputError(f"{key.label}: {given.get(key)} is too small; give a unit, as in 20.58GiB")


def _known(name: str) -> Facts:
    if not (known := named_in(name)) or name.endswith(".json"):
        raise InputError(f"{name}: there is no such file or folder, and it is not a built-in model such as Qwen3-8B")
    evidence = Evidence("built-in table", None, known[-1].name)
    return with_named_model(Facts([Fact(Key.MODEL_NAME, known[-1].name, Standing.ASSUMED, evidence)]))


def _load(model: str) -> tuple[str | None, Facts]:
    if not os.path.lexists(model):
        return None, _known(model)
    inputs = read_path(Path(model))
    found = [(d, engine) for d in assemble(inputs.readings) for engine in d.engines if Key.LAYERS in engine.facts]
    damaged = next((source for source in inputs.sources if source.has_problem), None)
    if damaged and (not found or why_no_sharding(found[0][1].facts)):
        raise InputError(f"{damaged.name}: {damaged.message}")
    if len(found) != 1:
        raise InputError(f"{model}: it holds {'several models; name one' if found else 'no model or engine config'}")
    deployment, engine = found[0]
    runtime = deployment.runtime if get_runtime(deployment.runtime).serves_llm else None
    return runtime, Facts(fact for fact in engine.facts if fact.standing is not Standing.DEFAULT)


def size_kv(deployment: Deployment) -> KvBudget:
    (engine,) = deployment.engines
    assert engine.kv
    if engine.kv.bytes_per_token is None and not (engine.sharding and engine.sharding.problem):
        raise InputError(engine.kv.reason)
    return replace(engine.kv, findings=Diagnosis({}).findings([deployment]))


def size_shards(deployment: Deployment) -> Sharding:
    (engine,) = deployment.engines
    if not engine.sharding:
        raise InputError(why_no_sharding(engine.facts))
    return replace(engine.sharding, findings=Diagnosis({}).findings([deployment]))


def setting_key(runtime: str | None, spelling: str) -> Key:
    """The key behind a setting in the runtime's own spelling, or its host's."""
    _check_runtime(runtime)
    own = get_runtime(runtime or DEFAULT_RUNTIME)
    spellings = [*own.spellings.items(), *(get_runtime(own.host).spellings.items() if own.host else ())]
    keys = {name.lstrip("-").replace("-", "_"): key for key, name in spellings if " " not in name}
    try:
        return keys[spelling.lstrip("-").replace("-", "_")]
    except KeyError:
        raise InputError(
            f"{spelling}: not a {own.title} setting that Servescope uses; it knows {listed(sorted(keys))}"
        ) from None


def named_settings(settings: Mapping[str, object]) -> dict[Key, object]:
    if unknown := sorted(settings.keys() - SETTINGS.keys()):
        raise InputError(f"{unknown[0]}: not a setting; they are {listed(list(SETTINGS))}")
    return {SETTINGS[name]: value for name, value in settings.items() if value is not None}
