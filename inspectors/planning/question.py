"""A model, a runtime and the user's settings: what `kv`, `shard` and `plan` are asked about."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from inspectors.deployments.calculations import LOGGED_POOL, MEASURED_MEMORY, model_alone, one_engine, without_defaults
from inspectors.facts.deployment import Deployment, Engine
from inspectors.facts.errors import InputError
from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key
from inspectors.facts.results.budget import ReadAs
from inspectors.facts.versions import release
from inspectors.live import HUB_TIMEOUT
from inspectors.planning.model_argument import Model, known_model
from inspectors.planning.settings import QUESTION, check_runtime, chosen, read_settings
from inspectors.readers.models.known_models import named_in
from inspectors.runtimes import DEFAULT_RUNTIME, get_runtime


class Question(NamedTuple):
    """A model under a runtime and some settings. Its facts have no defaults yet."""

    model: Model
    runtime: str
    facts: Facts
    read_as: list[ReadAs]

    def deployment(self) -> Deployment:
        return one_engine(self.runtime, self.facts, self.model.label)


def _load_model(name: str, hub_timeout: float) -> Model:
    if not (name.startswith("hf://") or os.path.lexists(name)):
        return known_model(name)
    from inspectors.planning.model_files import read_model  # it loads every reader, and a built-in model needs none

    return read_model(name, hub_timeout)


def ask(model: Model | str, runtime: str | None, settings: Mapping[str, object]) -> Question:
    """The settings come first, then what the model's files say. `timeout` is for the Hub. Raises InputError."""
    check_runtime(runtime)
    settings = dict(settings)
    if not isinstance(timeout := settings.pop("timeout", HUB_TIMEOUT), int | float):
        raise InputError("timeout: give a number of seconds")
    model = _load_model(model, timeout) if isinstance(model, str) else model
    runtime = runtime or model.runtime or DEFAULT_RUNTIME
    given = read_settings(runtime, settings)
    facts = Facts(model.facts.without(*LOGGED_POOL, Key.TOKEN_BYTES, *MEASURED_MEMORY), [QUESTION], given.facts)
    if (facts.count(Key.PP) or 1) > 1 and not get_runtime(runtime).has_pipeline_stages:
        raise InputError(f"{Key.PP.label} (--pp): {get_runtime(runtime).title} has no pipeline stages")
    if runtime != DEFAULT_RUNTIME:
        facts = facts.without(Key.BACKEND)
    return Question(model, runtime, facts, given.read_as)


def ask_again(deployment: Deployment, engine: Engine, runtime: str | None, changes: Mapping[Key, object]) -> Question:
    """A deployment's model, on its runtime and version or on another, as if it were yet to be launched."""
    own = deployment.runtime if get_runtime(deployment.runtime).serves_llm else None
    runtime, facts = runtime or own or DEFAULT_RUNTIME, without_defaults(engine.facts)
    version = {Key.RUNTIME_VERSION: facts.version, Key.BACKEND: facts.text(Key.BACKEND)} if runtime == own else {}
    given = chosen({**{key: value for key, value in version.items() if value and release(facts.version)}, **changes})
    known = named_in(facts.text(Key.MODEL_NAME) or "")
    model = Model(engine.model, facts.text(Key.MODEL_PATH) or (known[0].hub if known else "MODEL"), model_alone(facts))
    return Question(model, runtime, Facts(model.facts, [QUESTION], given), [])
