"""The server cannot register a client's shared-memory region.

The two have to share one /dev/shm, and a region's name stays taken until it is unregistered.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import client_error
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.vocabulary import AnySign

REGION_EXISTS = Message(
    Wording("' already in manager", pattern="region '(?P<region>[^']{1,200})' already in"), runtime="triton"
)
REGION_UNREACHABLE = Message("Unable to open shared memory region", runtime="triton")

_ADVICE: dict[AnySign, Advice] = {
    REGION_EXISTS: Advice(
        "The shared memory region {region} is already registered",
        "An earlier run left it behind, or another client uses the same name.",
        "Call unregister_system_shared_memory or unregister_cuda_shared_memory first, and give each client its own "
        "names.",
    ),
    REGION_UNREACHABLE: Advice(
        "The server cannot open the client's shared memory region",
        "Each container has its own /dev/shm, and another machine's cannot be reached.",
        "Run the client and the server on one host, both with --ipc=host, and create the region before registering it.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            client_error("shared memory region 'frames' already in manager"),
            expect="The shared memory region frames is already registered",
        ),
        Example(
            client_error("Unable to open shared memory region: '/frames'"),
            expect="The server cannot open the client's shared memory region",
        ),
        Example(triton_log("Unable to initialize shared memory key 'triton_python_backend_shm_region_1'"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE, at_load=False)
