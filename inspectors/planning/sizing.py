"""The `kv` and `shard` questions: a model and settings in, a calculation and its findings out."""

from collections.abc import Mapping
from dataclasses import replace

from inspectors.deployments.calculations import why_no_sharding
from inspectors.diagnosis.engine import Diagnosis
from inspectors.facts.deployment import Deployment
from inspectors.facts.errors import InputError
from inspectors.facts.finding import Finding
from inspectors.facts.results.budget import KvBudget, SettingAdvice
from inspectors.facts.results.sharding import Sharding
from inspectors.planning.layouts import options, read_gpu_count
from inspectors.planning.question import Question, ask
from inspectors.planning.setting_advice import advise_question

TOPICS = ("kv_cache", "memory", "parallelism", "versions")
"""The topics whose rules judge a calculation."""
_OF_ONE_RUNTIME = ("runtime_version", "backend", "set")
_MEMORY = ("gpu", "gpu_memory", "free_memory", "kv_memory")


def findings_of(deployment: Deployment) -> list[Finding]:
    return Diagnosis(TOPICS).findings([deployment])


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
        result.layouts = options(question.runtime, question.facts, read_gpu_count(gpus))
    return deployment, result


def answer_kv(model: str, runtime: str | None, settings: Mapping[str, object]) -> tuple[Deployment, KvBudget]:
    """Beside the settings, it takes `want_kv`, `servers`, `beside` and `versus`."""
    own = {name: value for name, value in settings.items() if value is not None}
    want, servers, beside, versus = (own.pop(name, None) for name in ("want_kv", "servers", "beside", "versus"))
    question = ask(model, runtime, own)
    advice: list[SettingAdvice] = []
    if want is not None or servers is not None or beside:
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


def answer_shard(model: str, runtime: str | None, settings: Mapping[str, object]) -> tuple[Deployment, Sharding]:
    """Beside the settings, it takes `gpus`."""
    own = dict(settings)
    gpus = own.pop("gpus", None)
    return size_shards(ask(model, runtime, own), gpus)
