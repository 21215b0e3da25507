"""TensorRT-LLM's options hold a key that this release does not define.

The YAML of `--extra_llm_api_options` is checked against the LLM API's classes, which refuse any other key, and any key
that is nested under the wrong heading. Many were regrouped for 1.0. Without a log, a key is judged only when it is a
slip for a known one.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.commands import errors_beside, of_the_engine, was_accepted
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.launch import LaunchSign

MOST_KEYS = 5

_REFUSAL = (
    "pydantic_core._pydantic_core.ValidationError: 1 validation error for KvCacheConfig\nreuse_blocks\n"
    "  Extra inputs are not permitted [type=extra_forbidden, input_value=77, input_type=int]\n"
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_REFUSAL, expect="The options hold a key, which KvCacheConfig does not have in this"),
        Example(
            {"extra.yaml": "kv_cache_config:\n  reuse_blocks: 77\n", "serve.log": _REFUSAL},
            expect="The options hold kv_cache_config.reuse_blocks",
        ),
        Example(
            {"extra.yaml": "kv_cache_config:\n  free_gpu_mem_fraction: 0.8\n"},
            expect="The options hold free_gpu_mem_fraction under kv_cache_config",
        ),
        Example({"extra.yaml": "kv_cache_config:\n  enable_block_reuse: true\n  brand_new_key: 1\n"}, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = of_the_engine(subject)
    seen = [each for each in subject.symptoms(LaunchSign.KEYWORD_UNKNOWN) if "value" in each.details]
    beside = errors_beside(subject, seen)
    owners = (re.search(r"validation errors? for (\w+(?:Config|Args))\b", each.evidence.text) for each in beside)
    owner, slips = next(filter(None, owners), None), subject.symptoms(LaunchSign.KEYWORD_UNKNOWN)
    slips = [each for each in slips if "meant" in each.details and not was_accepted(subject)]
    # The log names no key, so it confirms the slips that have the values that it refused.
    confirming = seen if owner else []
    for slip in slips[:MOST_KEYS]:
        problem, explained = _slip(subject, slip, confirming)
        seen = [each for each in seen if each not in explained]
        yield problem
    if not (owner and seen):
        return
    value = seen[0].details["value"].strip("'").lower()
    matching = [each for each in subject.settings.of(Origin.LAUNCH) if each.text.lower() == value]
    entries = [each for each in matching if not each.spelling.startswith("-")]
    key = entries[0].name if len(entries) == 1 else "a key"
    yield error(
        title=f"The options hold {key}, which {owner[1]} does not have in this release",
        explanation=f"Extra inputs are not permitted, so {subject.runtime} stops. The log names the key on the line "
        "before.",
        fix="Remove, rename or move that key in the YAML. From 1.0, CUDA graph settings go under cuda_graph_config, "
        "the cache's type under kv_cache_config, and the MoE back end under moe_config.",
        evidence=[*seen, entries[0] if len(entries) == 1 else None],
        folds=beside,
    )


def _slip(subject: Subject, slip: Symptom, refusals: list[Symptom]) -> tuple[Problem, list[Symptom]]:
    key, meant = slip.details["key"], slip.details["meant"]
    entry = next((each for each in subject.settings.of(Origin.LAUNCH) if each.name == key), None)
    lines = [each for each in refusals if entry and each.details["value"].strip("'").lower() == entry.text.lower()]
    section, _, name = key.partition(".")
    problem = error(
        certainty=CERTAIN if lines else LIKELY,
        title=f"The options hold {entry.spelling if entry else name} under {section}, which has no such key"
        if name
        else f"The options hold {key}, a misspelling of {meant}",
        explanation=f"Extra inputs are not permitted, so {subject.runtime} stops before it loads the model.",
        fix=f"Rename it to {meant}.",
        evidence=[*lines, slip],
        patch=edits.rename(entry, meant),
        folds=errors_beside(subject, lines),
    )
    return problem, lines
