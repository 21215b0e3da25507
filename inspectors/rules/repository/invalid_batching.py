"""A config's batching settings contradict each other.

The usual one is a `preferred_batch_size` above `max_batch_size`, after the latter was lowered.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config
from inspectors.diagnosis.rule import CERTAIN, Example, Message, Problem, Scope, Subject, rule
from inspectors.runtimes.triton import schema
from inspectors.runtimes.triton.model_config import PbtxtConfig

BATCH_NEGATIVE = Message("'max_batch_size' must be non-negative", runtime="triton")
PREFERRED_BATCH = Message(
    "size must be <= max batch size for ", "batching preferred size must be positive", runtime="triton"
)
PRIORITY_LEVEL = Message("default priority level must be in range [1, {maximum}", runtime="triton")


def _preferred_size_out_of_range(subject: Subject) -> Iterator[Problem]:
    predicted = []
    for file in subject.records(PbtxtConfig):
        batcher = file.root.last("dynamic_batching") or file.root.last("sequence_batching", "oldest")
        limit = file.max_batch_size
        if not batcher or limit is None:
            continue
        sizes = map(schema.integer, batcher.all("preferred_batch_size"))
        if outside := [size for size in sizes if size is not None and not 0 < size <= limit]:
            at = file.quote(batcher)
            patch = Edit(at, r"preferred_batch_size\s*:\s*(?:\[[^\]]*\]|\d+),?", "", lines=8)
            predicted.append(PredictedFault(file.name, at, patch=patch, size=outside[0], maximum=limit))
    if fault := load_fault(subject, subject.symptoms(PREFERRED_BATCH), predicted):
        name = fault["model"] or "The model"
        title = f"{name} has a preferred_batch_size outside its max_batch_size"
        if fault["size"]:
            title = (
                f"{name} has a preferred_batch_size of {fault['size']}, outside its max_batch_size of "
                f"{fault['maximum']}"
            )
        yield fault.error(
            title=title,
            explanation="Every preferred size must be from 1 to max_batch_size, so Triton does not load the model.",
            fix="Delete preferred_batch_size, which few models need, or lower it. Or raise max_batch_size, if the "
            "model takes such batches.",
            certainty=CERTAIN,
        )


def _negative_batch_size(subject: Subject) -> Iterator[Problem]:
    predicted = [
        PredictedFault(file.name, file.quote(node))
        for file in subject.records(PbtxtConfig)
        if (node := file.root.last("max_batch_size")) and (schema.integer(node) or 0) < 0
    ]
    if fault := load_fault(subject, subject.symptoms(BATCH_NEGATIVE), predicted):
        yield fault.error(
            title=f"{fault['model'] or 'The model'} has a negative max_batch_size",
            explanation="Unlike a dimension, it cannot be -1.",
            fix="Set max_batch_size to how many items a batch may hold, or to 0 for a model that does not batch.",
            certainty=CERTAIN,
        )


def _no_default_priority(subject: Subject) -> Iterator[Problem]:
    predicted = []
    for file in subject.records(PbtxtConfig):
        batcher = file.root.last("dynamic_batching")
        if not batcher or not file.whole or not (levels := schema.integer(batcher.last("priority_levels"))):
            continue
        written = batcher.last("default_priority_level")
        default = schema.integer(written) if written else 0
        if default is not None and not 1 <= default <= levels:
            predicted.append(PredictedFault(file.name, file.quote(batcher), maximum=levels))
    if fault := load_fault(subject, subject.symptoms(PRIORITY_LEVEL), predicted):
        yield fault.error(
            title=f"{fault['model'] or 'The model'} has {fault['maximum']} priority levels, and no "
            "default_priority_level among them",
            explanation="A request without a priority needs a level, so Triton does not load the model.",
            fix=f"Set default_priority_level in dynamic_batching to a level from 1 to {fault['maximum']}.",
            certainty=CERTAIN,
        )


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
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
            triton_log("dynamic batching preferred size must be <= max batch size for ranker"),
            expect="The model has a preferred_batch_size outside its max_batch_size",
        ),
        Example(config(extra="dynamic_batching { preferred_batch_size: [ 4, 8 ] }"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from _preferred_size_out_of_range(subject)
    yield from _negative_batch_size(subject)
    yield from _no_default_priority(subject)
