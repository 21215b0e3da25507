"""A config.pbtxt does not parse, or does not fit Triton's schema.

Fields, types and enum values are checked against the ModelConfig schema of tritonclient 2.75. A newer server may
know more fields, and an older one fewer.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.repository import complaints_about_unread_steps, stops_at_placeholder
from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.repository import CONFIG_UNREADABLE
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.units import plural

_UNKNOWN_FIELD = re.compile(r"has no field named \W*(\w+)")
_LATER_FIELDS = ("runtime", "optional", "response_cache", "model_metrics", "is_non_linear_format_io", "state")


def _unreadable(model: str, faults: list[Symptom]) -> Problem:
    """`faults` are those of one file: either what the reader found in it, or what Triton logged."""
    first = faults[0]
    problem = shorten(first.details["problem"], 260)
    explanation = "One bad line makes Triton reject the whole file, so the model does not load."
    if len(faults) > 1:
        explanation += f" It has {plural(len(faults) - 1, 'more problem')}, quoted below."
    fix = f"Correct line {first.details.get('line') or first.evidence.line} of that config."
    if (field := _UNKNOWN_FIELD.search(problem)) and field[1] in _LATER_FIELDS:
        fix += " That field is newer than this server: delete it, or upgrade Triton."
    file = f"the config of {model}" if model else "a config.pbtxt"
    return error(
        certainty=LIKELY if "has no field" in problem else CERTAIN,  # a newer server may know the field
        title=f"Triton cannot read {file}: {problem}",
        explanation=explanation,
        fix=fix,
        evidence=faults,
    )


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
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
        Example(
            'Error parsing text-format inference.ModelConfig: 9:8: Message type "inference.ModelConfig" has no field '
            'named "runtime".',
            expect="That field is newer than this server",
        ),
        Example(pbtxt(extra="max_batch_size: 8\nmodel_transaction_policy { decoupled: True }"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    logged = [line for line in subject.symptoms(CONFIG_UNREADABLE) if not stops_at_placeholder(line)]
    by_file: dict[tuple[str, str], list[Symptom]] = {}
    for fault in subject.symptoms(Sign.CONFIG_INVALID):
        by_file.setdefault((fault.evidence.source, fault.details["model"]), []).append(fault)

    problems = [_unreadable(model, faults) for (_, model), faults in by_file.items()]
    if logged and not problems:
        problems = [_unreadable("", logged)]
    for problem in problems:
        # Triton's line does not name the file, so it is quoted only where there is one candidate.
        confirming = logged if len(by_file) == 1 else []
        yield problem._replace(
            certainty=CERTAIN if logged else problem.certainty,
            evidence=[*problem.evidence, *confirming],
            folds=[*logged, *complaints_about_unread_steps(subject)],
        )
