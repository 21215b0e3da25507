"""A config.pbtxt does not parse, or does not fit Triton's schema.

Fields, types and enum values are checked against the ModelConfig schema of tritonclient 2.75. A newer server may
know more fields, and an older one fewer.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.advice import after_unread_configs
from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.general import CONFIG_UNREADABLE
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.units import plural

_UNKNOWN = re.compile(r"has no field named \W*(\w+)")
_LATER_FIELDS = ("runtime", "optional", "response_cache", "model_metrics", "is_non_linear_format_io", "state")


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            pbtxt(extra="max_batchsize: 8\ndynamic_batching { }"),
            expect="config of tensorrt_llm: ModelConfig has no field max_batchsize (did",
        ),
        Example(
            pbtxt(extra='max_batch_size: "8"'), expect="config of tensorrt_llm: max_batch_size takes a whole number"
        ),
        Example(
            pbtxt(extra="model_transaction_policy { decoupled: TRUE }"),
            expect="config of tensorrt_llm: decoupled takes true or false, without quotes",
        ),
        Example(
            "Error parsing text-format inference.ModelConfig: 3:1: Expected identifier, got: ]",
            expect="Triton cannot read a config.pbtxt: Expected identifier, got: ]",
        ),
        Example(pbtxt(extra="max_batch_size: 8\nmodel_transaction_policy { decoupled: True }"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    logged = [s for s in subject.symptoms(CONFIG_UNREADABLE) if not s.details["problem"].rstrip('"').endswith("$")]
    by_file: dict[tuple[str, str], list[Symptom]] = {}
    for symptom in subject.symptoms(Sign.CONFIG_INVALID):
        by_file.setdefault((symptom.evidence.source, symptom.details["model"]), []).append(symptom)

    for (_, model), own in (by_file or ({("", ""): logged} if logged else {})).items():
        problem = shorten(own[0].details["problem"], 260)
        more = f" It has {plural(len(own) - 1, 'more problem')}, quoted below." if own[1:] else ""
        too_new = not by_file and (field := _UNKNOWN.search(problem)) and field[1] in _LATER_FIELDS
        hint = " That field is newer than this server: delete it, or upgrade Triton." if too_new else ""
        yield error(
            certainty=CERTAIN if logged or "has no field" not in problem else LIKELY,
            title=f"Triton cannot read {f'the config of {model}' if model else 'a config.pbtxt'}: {problem}",
            explanation=f"One bad line makes Triton reject the whole file, so the model does not load.{more}",
            fix=f"Correct line {own[0].details.get('line') or own[0].evidence.line} of that config.{hint}",
            evidence=[*own, *(logged if len(by_file) == 1 else ())],
            folds=[*logged, *after_unread_configs(subject)],
        )
