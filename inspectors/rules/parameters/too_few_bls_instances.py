"""The BLS model has fewer instances than the engine's max batch size.

This is advice. It matters only if clients call the BLS model, and not the ensemble.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import above, whole
from inspectors.diagnosis.examples.features import built
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Quoted, Subject, info, rule
from inspectors.facts.keys import Key

_FILL = "python fill_template.py -i repo/tensorrt_llm_bls/config.pbtxt "


def _instance_count(backend: Backend) -> Quoted | None:
    if backend.bls and backend.bls.instances:
        count, evidence = backend.bls.instances
        return Quoted(str(count), evidence)
    for fill in backend.fills:
        if fill.name == "bls_instance_count":
            return Quoted(fill.value, fill.evidence)
    return None


@rule(
    runtimes=["tensorrt-llm"],
    examples=[
        Example(built() + _FILL + "bls_instance_count:1\n", expect="The BLS model's instance count is 1"),
        Example(built() + _FILL + "bls_instance_count:16\n", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    instances = _instance_count(Backend.of(subject))
    if batch_size := above(subject.facts.stated(Key.MAX_BATCH_SIZE), instances):
        count, batch = whole(instances), whole(batch_size)
        yield info(
            title=f"The BLS model's instance count is {count}, and the engine can run {batch} requests at once",
            explanation="A BLS instance serves one request at a time, so calls to the BLS model never fill the "
            "engine's batch.",
            fix=f"If clients call the BLS model, raise its count (bls_instance_count) towards {batch}. Each instance "
            "is a Python process. The ensemble has no such limit.",
            evidence=[instances, batch_size],
            certainty=LIKELY,
        )
