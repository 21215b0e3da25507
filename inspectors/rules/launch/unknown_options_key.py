"""TensorRT-LLM's options hold a key that this release does not define.

The YAML of `--extra_llm_api_options` is checked against the LLM API's classes, which refuse any other key, and any key
that is nested under the wrong heading. Many were regrouped for 1.0. Without a log, a key is judged only when it is a
misspelling of a known one.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.commands import options_entries, was_accepted
from inspectors.diagnosis.context.tracebacks import later_errors
from inspectors.diagnosis.folding import same_failure
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.launch import EXTRA_INPUT
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.symptom import Symptom
from inspectors.facts.versions import Span
from inspectors.runtimes.tensorrt_llm.option_keys import intended_key, intended_top_level_key

CHECKS_KEYS = {"tensorrt-llm": Span("1.0")}

MAX_KEYS = 5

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
    subject = subject.with_first_engine()
    seen = subject.symptoms(EXTRA_INPUT)
    failure = [each for line in seen for each in same_failure(line, subject.deployment.symptoms)]
    headings = (re.search(r"validation errors? for (\w+(?:Config|Args))\b", each.evidence.text) for each in failure)
    owner = next(filter(None, headings), None)
    unexplained = seen if owner else []
    for setting, intended in list(_misspelt(subject))[:MAX_KEYS]:
        # The line names no key, so it confirms a misspelt key that has the value that it refuses.
        lines = [each for each in seen if owner and _refuses(each, setting)]
        unexplained = [each for each in unexplained if each not in lines]
        yield _misspelling(subject, setting, intended, lines)
    if not owner or not unexplained:
        return
    matching = [each for each in subject.settings.of(Origin.LAUNCH) if _refuses(unexplained[0], each)]
    entries = [each for each in matching if not each.spelling.startswith("-")]
    key = entries[0].name if len(entries) == 1 else "a key"
    yield error(
        title=f"The options hold {key}, which {owner[1]} does not have in this release",
        explanation=f"Extra inputs are not permitted, so {subject.runtime} stops. The log names the key on the line "
        "before.",
        fix="Remove, rename or move that key in the YAML. From 1.0, CUDA graph settings go under cuda_graph_config, "
        "the cache's type under kv_cache_config, and the MoE back end under moe_config.",
        evidence=[*unexplained, entries[0] if len(entries) == 1 else None],
        folds=later_errors(subject, unexplained),
    )


def _misspelt(subject: Subject) -> Iterator[tuple[Setting, str]]:
    """Each misspelt key, with the key that it stands for."""
    if subject.has(CHECKS_KEYS) is False or was_accepted(subject):
        return
    for setting in subject.settings.of(Origin.LAUNCH):
        section, _, name = setting.name.partition(".")
        if name and "." not in name and (intended := intended_key(section, setting.spelling)):
            yield setting, intended
    if subject.settings.get("config extra_llm_api_options", Origin.LAUNCH):
        for entry in options_entries(subject):
            if intended := intended_top_level_key(entry.name):
                yield entry, intended


def _refuses(line: Symptom, setting: Setting) -> bool:
    return line.details["value"].strip("'").lower() == setting.text.lower()


def _misspelling(subject: Subject, setting: Setting, intended: str, lines: list[Symptom]) -> Problem:
    section, _, name = setting.name.partition(".")
    if name:
        title = f"The options hold {setting.spelling} under {section}, which has no such key"
    else:
        title = f"The options hold {setting.name}, a misspelling of {intended}"
    return error(
        certainty=CERTAIN if lines else LIKELY,
        title=title,
        explanation=f"Extra inputs are not permitted, so {subject.runtime} stops before it loads the model.",
        fix=f"Rename it to {intended}.",
        evidence=[*lines, setting],
        patch=edits.rename(setting, intended),
        folds=later_errors(subject, lines),
    )
