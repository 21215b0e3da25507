"""`gpu_device_ids` does not give each rank of the engine a GPU of its own.

Commas separate the ranks of one instance, and semicolons separate instances.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend, ids_by_instance
from inspectors.diagnosis.context.failures import logged_or_predicted
from inspectors.diagnosis.examples.features import failed, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.versions import Span

NOT_UNIQUE = Message("Device IDs are not unique {} != {}", runtime="tensorrt-llm")
OUTSIDE_NODE = Message("is greater than GPUs per node", "mDeviceIds.end()) < mGpusPerNode", runtime="tensorrt-llm")


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[NOT_UNIQUE, OUTSIDE_NODE],
    versions=Span("0.8"),
    examples=[
        Example(served(gpu_device_ids="0,0"), expect="gpu_device_ids names one GPU twice for the same instance"),
        Example(
            failed("Device IDs are not unique 1 != 2"),
            expect="gpu_device_ids names one GPU twice for the same instance",
        ),
        Example(
            failed("Number of device IDs 4 is greater than GPUs per node 2"), expect="names more GPUs, or a higher one"
        ),
        Example(served(gpu_device_ids="0;0"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    given = Backend.of(subject).parameter("gpu_device_ids")
    repeated = given if any(len(set(ids)) < len(ids) for ids in ids_by_instance(given)) else None
    if logged_or_predicted(subject, NOT_UNIQUE, predicted=repeated):
        yield error(
            title="gpu_device_ids names one GPU twice for the same instance",
            explanation="Each rank of an engine needs a GPU of its own.",
            fix="List distinct GPUs, with commas between ranks (0,1) and semicolons between instances (0;0).",
            evidence=[repeated],
            certainty=LIKELY,
        )
    elif subject.confirmed:
        yield error(
            title="gpu_device_ids names more GPUs, or a higher one, than the engine expects on a node",
            explanation="The ids count the GPUs that the container sees, from 0, and must be below the engine's "
            "gpus_per_node.",
            fix="Give gpu_device_ids one id for each rank, counted from 0, or leave it empty.",
            evidence=[],
        )
