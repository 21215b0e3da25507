"""With prefill and decoding on separate servers, the KV cache did not get from one to the other.

The server that reports it is usually the one that waited.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import sglang
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "Decode transfer failed with exception KVTransferError(bootstrap_room=7): Failed to get kvcache",
            expect="The KV cache could not be passed from the prefill server to the",
        ),
        Example(sglang("--disaggregation-mode decode"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureSign.TRANSFER_FAILED)
