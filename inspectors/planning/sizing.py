"""The `kv` and `shard` questions: a model and settings in, a calculation and its findings out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from inspectors.deployments.calculations import (
    DEFAULT_RUNTIME,
    LOGGED_POOL,
    MEASURED_MEMORY,
    model_alone,
    one_engine,
    why_no_sharding,
    without_defaults,
)
from inspectors.diagnosis.engine import Diagnosis
from inspectors.facts.deployment import Deployment, Engine
from inspectors.facts.errors import InputError
from inspectors.facts.fact import Facts
from inspectors.facts.finding import Finding
from inspectors.facts.keys import Key
from inspectors.facts.results.budget import Advice, KvBudget, ReadAs
from inspectors.facts.results.sharding import Sharding
from inspectors.facts.versions import release
from inspectors.live import HUB_TIMEOUT
from inspectors.planning.model_argument import Model, load_model
from inspectors.planning.settings import QUESTION, check_runtime, chosen, read_settings
from inspectors.readers.models.known_models import named_in
from inspectors.runtimes import get_runtime

RULES = (
    "kv_cache.chunking_without_paged_fmha",
    "kv_cache.fraction_out_of_range",
    "kv_cache.length_above_context",
    "kv_cache.log_of_another_engine",
    "kv_cache.pool_below_one_sequence",
    "kv_cache.reuse_without_paged_fmha",
    "kv_cache.step_below_batch",
    "kv_cache.token_cap_exceeds_memory",
    "kv_cache.token_cap_starves_batch",
    "kv_cache.unexpected_block_count",
    "kv_cache.window_below_sequence",
    "parallelism.experts_do_not_divide",
    "parallelism.heads_do_not_divide",
    "parallelism.kv_heads_copied",
    "parallelism.kv_heads_round_to_zero",
    "parallelism.layers_do_not_divide",
    "parallelism.parallel_sizes_conflict",
    "parallelism.weights_do_not_split",
    "parallelism.world_size_mismatch",
    "memory.no_layout_fits",
    "memory.no_memory_for_cache",
    "memory.settings_overfill_gpu",
    "versions.engine_version_mismatch",
)
"""Those that judge a calculation. Loading the whole catalogue would take longer than the calculation does."""
"""The rules that can have anything to say without a log or a repository."""
_OF_ONE_RUNTIME = ("runtime_version", "backend", "set")
_MEMORY = ("gpu", "gpu_memory", "free_memory", "kv_memory")


class Question(NamedTuple):
    """A model under a runtime and some settings. Its facts have no defaults yet."""

    model: Model
    runtime: str
    facts: Facts
    read_as: list[ReadAs]

    def deployment(self) -> Deployment:
        return one_engine(self.runtime, self.facts, self.model.label)


def ask(model: Model | str, runtime: str | None, settings: Mapping[str, object]) -> Question:
    """The settings come first, then what the model's files say. `timeout` is for the Hub. Raises InputError."""
    check_runtime(runtime)
    settings = dict(settings)
    if not isinstance(timeout := settings.pop("timeout", HUB_TIMEOUT), int | float):
        raise InputError("timeout: give a number of seconds")
    model = load_model(model, timeout) if isinstance(model, str) else model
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


def findings_of(deployment: Deployment) -> list[Finding]:
    return Diagnosis(RULES).findings([deployment])


def size_kv(question: Question) -> tuple[Deployment, KvBudget]:
    deployment = question.deployment()
    (engine,) = deployment.engines
    assert engine.kv
    if engine.kv.bytes_per_token is None and not (engine.sharding and engine.sharding.problem):
        raise InputError(engine.kv.reason)
    return deployment, replace(engine.kv, findings=findings_of(deployment), read_as=question.read_as)


def size_shards(question: Question, gpus: object = None) -> tuple[Deployment, Sharding]:
    """With `gpus`, every layout of so many GPUs is listed too."""
    deployment = question.deployment()
    (engine,) = deployment.engines
    if not engine.sharding:
        raise InputError(why_no_sharding(question.runtime, engine.facts))
    result = replace(engine.sharding, findings=findings_of(deployment), read_as=question.read_as)
    if gpus is not None:
        from inspectors.planning.layouts import options, read_gpu_count

        result.layouts = options(question.runtime, question.facts, read_gpu_count(gpus))
    return deployment, result


def answer_kv(model: str, runtime: str | None, settings: Mapping[str, object]) -> tuple[Deployment, KvBudget]:
    """Beside the settings, it takes `want_kv`, `servers`, `beside` and `versus`."""
    own = {name: value for name, value in settings.items() if value is not None}
    want, servers, beside, versus = (own.pop(name, None) for name in ("want_kv", "servers", "beside", "versus"))
    question = ask(model, runtime, own)
    advice: list[Advice] = []
    if want is not None or servers is not None or beside:
        from inspectors.planning.setting_advice import advise_question

        question, advice = advise_question(question, own, want, servers, beside)
    deployment, budget = size_kv(question)
    budget.advice = advice
    if versus is not None:
        if not isinstance(versus, Mapping):
            raise InputError("versus: give a mapping of the settings that differ")
        other = {"runtime": question.runtime, **own, **versus}
        if other["runtime"] != question.runtime:
            other = {name: value for name, value in other.items() if name in versus or name not in _OF_ONE_RUNTIME}
        if versus.keys() & set(_MEMORY):
            other = {name: value for name, value in other.items() if name in versus or name not in _MEMORY}
        budget.versus = size_kv(ask(question.model, str(other.pop("runtime")), other))[1]
    return deployment, budget
