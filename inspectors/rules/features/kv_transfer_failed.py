"""With prefill and decoding on separate servers, the KV cache did not get from one to the other.

The server that reports it is usually the one that waited.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import sglang
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "Decode transfer failed with exception KVTransferError(bootstrap_room=7): Failed to get kvcache",
    ],
    silent=[
        sglang("--disaggregation-mode decode"),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FeatureSign.TRANSFER_FAILED)
