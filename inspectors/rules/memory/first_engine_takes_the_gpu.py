"""Several LLMs of one repository size their KV caches by a fraction of one GPU's free memory.

Each takes its share of what is free when it loads, so the first takes nearly all, and the order of loading decides
which gets a cache or fails. Models with a token cap, a low fraction or GPUs of their own are left out, and so
is a repository that sets no fraction at all.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.rule import INFO, POSSIBLE, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.units import listed

GREEDY = 0.8


def _pair(gpu: int = 0, cap: str = "") -> dict[str, str]:
    first = pbtxt(gpt_model_path="/engines/a", gpu_device_ids=0, kv_cache_free_gpu_mem_fraction=0.9)
    other = pbtxt(gpt_model_path="/engines/b", gpu_device_ids=gpu, max_tokens_in_paged_kv_cache=cap)
    return {"repo/tensorrt_llm/config.pbtxt": first, "repo/b/config.pbtxt": other.replace('"tensorrt_llm"', '"b"')}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_pair(), expect="tensorrt_llm and b each size their KV cache from what is free on GPU 0"),
        Example(_pair(gpu=1), expect=None),
        Example(_pair(cap="65536"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    by_gpu: dict[str, list[Subject]] = {}
    for engine in subject.deployment.engines:
        facts, ids = engine.facts, engine.settings.all("gpu_device_ids", Origin.PARAMETER)
        own = next((each.text for each in ids if each.model == engine.name and not each.unresolved), "")
        path = facts.text(Key.ENGINE_PATH) or "$"
        if (
            engine.name
            and "$" not in path
            and Key.MAX_KV_TOKENS not in facts
            and (facts.number(Key.FRACTION) or 0) >= GREEDY
        ):
            by_gpu.setdefault(own.split(",")[0].strip() or "0", []).append(subject._replace(engine=engine))
    for gpu, group in by_gpu.items():
        if len(group) > 1 and any(each.facts.stated(Key.FRACTION) for each in group):
            yield Problem(
                severity=INFO if subject.started else WARNING,
                certainty=POSSIBLE,
                title=f"{listed([str(each.engine and each.engine.name) for each in group[:4]])} each size their KV "
                f"cache from what is free on GPU {gpu}",
                explanation="The first model to load takes most of the memory, so a later one gets a tiny cache or "
                "runs out of memory.",
                fix=f"Set {subject.spell(Key.MAX_KV_TOKENS)} on each model, or lower {subject.spell(Key.FRACTION)} to "
                f"about {0.8 / len(group):.1g}. Or give each its own gpu_device_ids.",
                evidence=[each.facts.stated(Key.FRACTION) or each.facts.get(Key.ENGINE_PATH) for each in group],
            )
