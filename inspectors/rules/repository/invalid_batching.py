"""A config's batching settings contradict each other.

The usual one is a `preferred_batch_size` above `max_batch_size`, after the latter was lowered.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.repository import ConfigSign
from inspectors.facts.vocabulary import AnySign

BATCH_NEGATIVE = Message("'max_batch_size' must be non-negative", runtime="triton", sign=ConfigSign.BATCH_NEGATIVE)
PREFERRED_BATCH = Message(
    "size must be <= max batch size for ",
    "batching preferred size must be positive",
    runtime="triton",
    sign=ConfigSign.PREFERRED_BATCH,
)
PRIORITY_LEVEL = Message(
    Wording("default priority level must be in range [1, ", then=r"(?P<most>\d+)"),
    runtime="triton",
    sign=ConfigSign.PRIORITY_LEVEL,
)
CACHE_UNSUPPORTED = Message(
    Wording(
        "Response Cache does not currently support model ",
        then=r"""(?P<model>[^\s',\"]{1,200}) with '?(?P<feature>decoupled|sequence batching)""",
    ),
    runtime="triton",
    sign=ConfigSign.CACHE_UNSUPPORTED,
)


def _drop_preferred(symptom: Symptom) -> edits.Edit:
    return edits.Edit(symptom.evidence, r"preferred_batch_size\s*:\s*(?:\[[^\]]*\]|\d+),?", "", lines=8)


_ADVICE: dict[AnySign, Advice] = {
    ConfigSign.PREFERRED_BATCH: Advice(
        (
            "{model} has a preferred_batch_size of {size}, outside its max_batch_size of {most}",
            "{model} has a preferred_batch_size outside its max_batch_size",
        ),
        "Every preferred size must be from 1 to max_batch_size, so Triton does not load the model.",
        "Delete preferred_batch_size, which few models need, or lower it. Or raise max_batch_size, if the model "
        "takes such batches.",
        _drop_preferred,
        sure=True,
    ),
    ConfigSign.BATCH_NEGATIVE: Advice(
        "{model} has a negative max_batch_size",
        "Unlike a dimension, it cannot be -1.",
        "Set max_batch_size to the largest batch, or to 0 for a model that does not batch.",
        sure=True,
    ),
    ConfigSign.PRIORITY_LEVEL: Advice(
        "{model} has {most} priority levels, and no default_priority_level among them",
        "A request without a priority needs a level, so Triton does not load the model.",
        "Set default_priority_level in dynamic_batching to a level from 1 to {most}.",
        sure=True,
    ),
    ConfigSign.CACHE_UNSUPPORTED: Advice(
        "{model} has the response cache on, which {feature} models cannot use",
        "The cache keeps one answer for each input, and such a model does not give just that.",
        "Delete response_cache from its config.pbtxt.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            config(extra="dynamic_batching {\n  preferred_batch_size: [ 4, 16 ]\n}"),
            expect="ranker has a preferred_batch_size of 16",
        ),
        Example(
            config(extra="dynamic_batching { priority_levels: 2 }"),
            expect="ranker has 2 priority levels, and no default_priority_level among them",
        ),
        Example(config(batch=-1), expect="ranker has a negative max_batch_size"),
        Example(
            config(extra="response_cache { enable: true }\nmodel_transaction_policy { decoupled: true }"),
            expect="ranker has the response cache on, which decoupled models cannot use",
        ),
        Example(
            triton_log("dynamic batching preferred size must be <= max batch size for ranker"),
            expect="The model has a preferred_batch_size outside its max_batch_size",
        ),
        Example(config(extra="dynamic_batching { preferred_batch_size: [ 4, 8 ] }"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE)
